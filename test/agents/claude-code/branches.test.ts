import assert from "node:assert/strict";
import { transcriptFormat } from "../../../src/agents/claude-code/transcript";
import { readBack, readStep } from "../../../src/agents/reading/read-source";
import { ClaudeSession } from "../../support/claude";
import { parsed } from "../../support/claude-work";
import { scratch } from "../../support/scratch";

const lastId = (session) => session.records.at(-1).uuid;
const task = (id, prompt) => ({ type: "tool_use", id, name: "Task", input: { prompt } });
const spawnedBy = (events) => events.filter(({ name }) => name === "Task").map(({ spawned }) => spawned);

describe("a Claude Code rewind", () => {
  it("is noted before the prompt that replaces another, and is found again", () => {
    const session = new ClaudeSession().prompt("One").reply("Done");
    const parentUuid = lastId(session);
    session.prompt("Two").reply("Done").prompt("Three", { parentUuid });
    const source = { path: session.save(scratch()) };
    const recorded = readStep(transcriptFormat, source).recorded.filter(({ event }) => event.kind !== "usage");
    assert.equal(recorded.map(({ event }) => event.kind).join(), "prompt,reply,prompt,reply,rewind,prompt");
    assert.deepEqual(readBack(transcriptFormat, source, recorded[4].spans)[1], recorded[4].event);
  });

  it("is not seen in a repeated record or in parallel results", async () => {
    const session = new ClaudeSession().prompt("One").assistant([task("1", "a"), task("2", "b")]);
    const parentUuid = lastId(session);
    for (const id of ["1", "2"]) session.prompt([{ type: "tool_result", tool_use_id: id }], { parentUuid });
    const { events } = await parsed(session.raw(session.records[0]).prompt("Two"));
    assert.equal(events.map(({ kind }) => kind).join(), "prompt,tool,tool,prompt");
  });
});

describe("the subagent of a Claude Code call", () => {
  it("is taken from the result's text, or from progress", async () => {
    const session = new ClaudeSession().call("Task", {}, { output: "Done\nagentId: a1b2 (to resume)" });
    session.assistant([task("2", "b")]);
    session.record({ type: "progress", parentToolUseID: "2", data: { type: "agent_progress", agentId: "c3" } });
    assert.deepEqual(spawnedBy((await parsed(session)).events), ["a1b2", "c3"]);
  });

  it("is told by its prompt where subagents have no id and share the file", async () => {
    const session = new ClaudeSession().prompt("Go").assistant([task("1", "Left"), task("2", "Right")]);
    const roots = ["Right", "Left"].map((text) =>
      lastId(session.prompt(text, { isSidechain: true, parentUuid: null })),
    );
    for (const parentUuid of roots) {
      session.record({ type: "assistant", isSidechain: true, parentUuid, message: { content: "Done" } });
    }
    const { events } = await parsed(session);
    assert.deepEqual(spawnedBy(events), ["1", "2"]);
    assert.deepEqual(
      events.slice(3).map(({ subagent }) => subagent),
      ["2", "1", "2", "1"],
    );
  });
});
