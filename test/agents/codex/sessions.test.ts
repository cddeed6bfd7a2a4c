import assert from "node:assert/strict";
import path from "node:path";
import { codex } from "../../../src/agents/codex";
import { parseTranscript } from "../../../src/service/parse-transcript";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { writeOldFormats } from "./examples";
import { CWD, idAt, jsonLines, patchOf, Rollout, said, usageOf } from "./rollout";

const parsed = (rollout: Rollout) => parseTranscript(rollout.save(scratch()));
const first = () => new Rollout(0).turn().prompt("Cart").edit("a", "a.ts").tokens(100, 60, 10);

describe("Codex's sessions", () => {
  const { open } = useServices();

  async function listed(home: string, ...rollouts: Rollout[]) {
    for (const rollout of rollouts) rollout.save(home);
    const sessions = await (await open(home)).listSessions();
    return sessions.map(({ id, title, promptCount, toolCalls, tokens }) => [
      id,
      title,
      promptCount,
      toolCalls,
      tokens?.output,
    ]);
  }

  it("are looked for in CODEX_HOME and the home, and resumed unless they are the first CLI's", () => {
    const folders = codex.folders({ home: "/h", env: { CODEX_HOME: "/c" }, platform: "linux" });
    assert.deepEqual(
      folders,
      ["/c/sessions", "/c/archived_sessions", "/h/.codex/sessions", "/h/.codex/archived_sessions"].map((folder) =>
        path.normalize(folder),
      ),
    );
    assert.deepEqual(
      [codex.resume("x", "codex"), codex.resume("x", "codex-json")],
      [{ command: "codex", args: ["resume", "x"] }, undefined],
    );
  });

  it("tell what was typed from what was put around it, and keep its images", async () => {
    const image = { type: "input_image", image_url: "data:image/png;base64,AAAA" };
    const rollout = new Rollout(0)
      .response(said("user", "<environment_context>x</environment_context>"))
      .turn()
      .prompt("# Context from my IDE setup:\n\n## My request for Codex:\n<div> is off")
      .event("turn_aborted", { reason: "interrupted" })
      .event("thread_rolled_back", { num_turns: 1 })
      .turn()
      .response(said("user", "<image name=[Image #1]>", image, "</image>", "Like this"))
      .event("user_message", { message: "Like this", local_images: ["/tmp/a.png"] });
    const { events, session } = await parsed(rollout);
    assert.deepEqual(
      events.map(({ kind }) => kind),
      ["context", "context", "prompt", "interruption", "rewind", "prompt"],
    );
    assert.deepEqual([session.title, events[5].images], ["<div> is off", [{ mediaType: "image/png", base64: "AAAA" }]]);
  });

  it("count each request once, under its model, without the cache in its input", async () => {
    const rollout = first()
      .tokens(0, 0, 0)
      .turn(CWD, "gpt-6")
      .add("token_usage_record", { response_id: "r", usage: { ...usageOf(50, 20, 5), cache_write_input_tokens: 8 } })
      .tokens(50, 20, 5)
      .turn()
      .event("token_count", { info: null })
      .event("token_count", { info: { total_token_usage: usageOf(157, 81, 17) } });
    const { usage } = await parsed(rollout);
    assert.deepEqual(
      usage.map(({ model, input, cacheRead, cacheWrite, output }) => [model, input, cacheRead, cacheWrite, output]),
      [
        ["gpt-5.5", 40, 60, undefined, 10],
        ["gpt-6", 22, 20, 8, 5],
        ["gpt-5.5", 6, 1, undefined, 2],
      ],
    );
  });

  it("count a fork's copy for its parent, and never its tokens", async () => {
    const fork = new Rollout(5, { forked_from_id: idAt(0) })
      .copy(first())
      .turn()
      .prompt("Tax")
      .reply("Yes")
      .tokens(9, 0, 3);
    assert.deepEqual(await listed(scratch(), first(), fork), [
      [fork.id, "Tax", 1, 0, 3],
      [idAt(0), "Cart", 1, 1, 10],
    ]);
    assert.deepEqual(await listed(scratch(), fork), [[fork.id, "Cart", 2, 1, 3]]);
  });

  it("tell a copy in versions whose turns have no ids", async () => {
    const parent = new Rollout(0)
      .prompt("Again")
      .edit("a", "a.ts")
      .tokens(100, 0, 10)
      .prompt("Again")
      .tokens(100, 0, 10);
    const fork = new Rollout(5).copy(parent).prompt("Other").tokens(100, 0, 3);
    assert.deepEqual(await listed(scratch(), parent, fork), [
      [fork.id, "Other", 1, 0, 3],
      [parent.id, "Again", 2, 1, 20],
    ]);
  });

  it("tell a copy by its start when the parent is gone and the ids have no time", async () => {
    const fork = new Rollout(5, { forked_from_id: idAt(0) });
    const turn = (turn_id: string, time: string) =>
      fork.event("task_started", { turn_id, started_at: Date.parse(time) / 1000 }).add("turn_context", { turn_id });
    turn("t1", "2026-10-01T09:00:00Z").prompt("Cart").reply("Yes").tokens(100, 0, 10);
    turn("t2", "2026-10-01T09:05:00Z").prompt("Tax").reply("Yes").tokens(9, 0, 3);
    assert.equal((await parsed(fork)).session.tokens.output, 3);
  });

  it("take in a reviewer that names only its session, without the total that it inherits", async () => {
    const reviewer = new Rollout(1, { session_id: idAt(0), source: { subagent: "review" } });
    reviewer.turn().tokens(100, 60, 10).prompt("Review").reply("Fine").tokens(5, 0, 2);
    assert.deepEqual(await listed(scratch(), first(), reviewer), [[idAt(0), "Cart", 1, 1, 12]]);
  });

  it("count a patch once when its item has an id of its own, and take the item's time", async () => {
    const item = { type: "FileChange", id: "own", status: "completed", changes: { "a.ts": { type: "update" } } };
    const rollout = new Rollout(0).turn().prompt("Cart").call("a", "apply_patch", patchOf("a.ts"));
    rollout.event("item_completed", { item, started_at_ms: 100, completed_at_ms: 141 }).output("a", "Success.");
    const [, ...calls] = (await parsed(rollout)).events;
    assert.deepEqual(
      calls.map(({ outcome, durationMs }) => [outcome, durationMs]),
      [["ok", 41]],
    );
  });

  it("take PowerShell's reads from Codex's own parse", async () => {
    const command = ["pwsh", "-Command", "Get-Content a.ts"];
    const rollout = new Rollout(0).turn().prompt("Cart").call("a", "shell", { command });
    const parsed_cmd = [{ type: "read", path: "a.ts" }];
    rollout.item("CommandExecution", { id: rollout.callId("a"), command, parsed_cmd, exit_code: 0 });
    const [, call] = (await parsed(rollout)).events;
    assert.deepEqual(call.files, [{ path: `${CWD}/a.ts`, operation: "read", inferred: true }]);
  });

  it("are one across a revert, which repeats the total that it goes on from", async () => {
    const home = scratch();
    const reverted = new Rollout(5, { id: idAt(0), history_base: { thread_id: idAt(0) } });
    reverted
      .turn()
      .prompt("Tax")
      .tokens(100, 60, 10)
      .reply("Yes")
      .tokens(9, 0, 3)
      .save(home, undefined, `${idAt(0)}_${idAt(5)}`);
    assert.deepEqual(await listed(home, first()), [[idAt(0), "Cart", 2, 1, 13]]);
  });

  it("take in subagents at any depth, without the history that those copied", async () => {
    const spawn = (parent: number, depth: number) => ({
      source: { subagent: { thread_spawn: { parent_thread_id: idAt(parent), depth } } },
    });
    const child = new Rollout(1, spawn(0, 1)).copy(first()).turn().prompt("Do b").edit("b", "b.ts").tokens(5, 0, 2);
    const grandchild = new Rollout(2, spawn(1, 2)).turn().prompt("Do c").edit("c", "c.ts").tokens(5, 0, 1);
    assert.deepEqual(await listed(scratch(), first(), child, grandchild), [[idAt(0), "Cart", 1, 3, 13]]);
    assert.deepEqual(
      (await parsed(child)).events.map(({ kind, subagent }) => [kind, subagent]),
      [
        ["context", child.id],
        ["tool", child.id],
      ],
    );
  });

  it("follow a new name, and show no credentials", async () => {
    const home = scratch();
    new Rollout(0, { git: { repository_url: "https://me:secret@example.com/acme/app.git" } })
      .turn()
      .prompt("Cart")
      .save(home);
    const service = await open(home);
    await service.refresh();
    put(
      path.join(home, ".codex/session_index.jsonl"),
      `${jsonLines(["Old", "New"].map((thread_name) => ({ id: idAt(0), thread_name })))}{"id":`,
    );
    await service.refresh();
    const [session] = await service.listSessions();
    assert.deepEqual([session.title, session.repository], ["New", "acme/app"]);
    assert.doesNotMatch(JSON.stringify(await service.getSessionMetadata(session.id)), /secret/);
  });

  it("are read from the formats of 2025, which have no tokens", async () => {
    const home = scratch();
    writeOldFormats(home);
    assert.deepEqual(
      (await listed(home)).sort(),
      [50, 51].map((minute) => [idAt(minute), "Rename the flag", 2, 1, undefined]),
    );
    const [access] = await (await open(home)).extractFiles(idAt(50));
    assert.deepEqual([access.path, access.outcome], [`${CWD}/flag.ts`, "ok"]);
  });
});
