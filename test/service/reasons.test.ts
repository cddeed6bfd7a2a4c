import assert from "node:assert/strict";
import { ClaudeSession, REJECTION } from "../support/claude";
import { useServices } from "../support/service";

describe("the reason for an edit", () => {
  const { serve } = useServices();
  const asked = () => new ClaudeSession().prompt("Round the total");

  async function reasonOf(session) {
    const { service } = await serve(session.edit("cart.ts"));
    const { prompt, approves } = (await service.fileHistory("/home/dev/app/cart.ts"))[0].reason;
    return { prompt, ...(approves && { approves }) };
  }

  it("is what the person said on refusing a call", async () => {
    const error = `${REJECTION} To tell you how to proceed, the user said:\nUse cents`;
    assert.deepEqual(await reasonOf(asked().edit("other.ts", "a", "b", { error })), { prompt: "Use cents" });
  });

  it("is the plan that was approved", async () => {
    const approval = { output: "User has approved your plan.", result: { plan: "# Plan: Count in cents" } };
    assert.deepEqual(await reasonOf(asked().call("ExitPlanMode", {}, approval)), {
      prompt: "Approved",
      approves: "Count in cents",
    });
  });

  it("is no command that gives the agent no work", async () => {
    assert.deepEqual(await reasonOf(asked().prompt("<command-name>/model</command-name>")), {
      prompt: "Round the total",
    });
  });

  it("is the task in hand after a mere continue", async () => {
    assert.deepEqual(await reasonOf(asked().reply("Shall I stop?").prompt("continue")), {
      prompt: "continue",
      approves: "Round the total",
    });
  });

  it("is every option, not the third, after 'all 3'", async () => {
    const question = "Which of these three changes do you want me to make now?";
    const session = asked().reply(`1. Lines\n2. Tax\n3. Total\n${question}`).prompt("all 3");
    assert.equal((await reasonOf(session)).approves, "1. Lines; 2. Tax; 3. Total");
  });

  describe("with input that was typed during the turn", () => {
    const queue = (session, operation, content?) =>
      session.raw({ type: "queue-operation", operation, content, timestamp: "2026-10-01T09:00:00.500Z" });

    it("is that input, where only the queue records it", async () => {
      const session = queue(queue(asked(), "enqueue", "Only the tax"), "remove");
      assert.deepEqual(await reasonOf(session), { prompt: "Only the tax" });
    });

    it("is not input that was taken back, or that still waits", async () => {
      const session = queue(queue(queue(asked(), "enqueue", "Stop"), "popAll", "Stop"), "enqueue", "Later");
      assert.deepEqual(await reasonOf(session), { prompt: "Round the total" });
    });
  });

  it("is a short new request by itself", async () => {
    assert.deepEqual(await reasonOf(asked().reply("Keep it?").prompt("ok, revert")), { prompt: "ok, revert" });
  });

  it("is what was typed after an interruption", async () => {
    const session = asked().prompt("[Request interrupted by user] Only the tax");
    assert.deepEqual(await reasonOf(session), { prompt: "Only the tax" });
  });
});
