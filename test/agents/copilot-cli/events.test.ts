import assert from "node:assert/strict";
import path from "node:path";
import { copilotCli } from "../../../src/agents/copilot-cli";
import { eventLogFormat } from "../../../src/agents/copilot-cli/event-log";
import { readBack, readStep } from "../../../src/agents/reading/read-source";
import { parseTranscript } from "../../../src/service/parse-transcript";
import { stored } from "../../support/reading";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { writeHistory } from "./examples";
import { CWD, EventLog, START } from "./log";

const read = async (log: EventLog, workspace?: string) => stored(await parseTranscript(log.save(scratch(), workspace)));
const callsOf = async (log: EventLog) => (await read(log)).events.filter(({ kind }) => kind === "tool");
const started = () => new EventLog().prompt("Fix it");

describe("a Copilot CLI session", () => {
  const { open } = useServices();

  it("is looked for under COPILOT_HOME too", () => {
    const folders = copilotCli.folders({ home: "/h", env: { COPILOT_HOME: "/c" }, platform: "linux" });
    assert.deepEqual(folders, ["/c", path.join("/h", ".copilot")]);
  });

  it("takes its metadata from workspace.yaml, read as YAML", async () => {
    const { session } = await read(
      started(),
      "\uFEFFname: |-\r\n  Login: fix\r\nuser_named: false\r\nbranch: 1.10\r\ncwd: null\r\n",
    );
    assert.deepEqual(
      [session.name, session.summary, session.branch, session.cwd],
      [undefined, "Login: fix", "1.10", CWD],
    );
    assert.equal((await read(started(), "name: Mine\nuser_named: true")).session.name, "Mine");
  });

  it("falls back on its last context when workspace.yaml is damaged", async () => {
    const log = started().event("session.context_changed", { cwd: "/w", gitRoot: "/w", branch: "next" });
    const { session } = await read(log, "name: [unclosed");
    assert.deepEqual([session.title, session.cwd, session.branch], ["Fix it", "/w", "next"]);
  });

  it("has as prompts only what a person typed", async () => {
    const log = new EventLog()
      .event("user.message", { content: "Skill text", source: "skill-pdf" })
      .event("user.message", { content: "Go on", isAutopilotContinuation: true })
      .event("tool.user_requested", { toolCallId: "u", toolName: "local_shell", arguments: { command: "ls" } })
      .event("tool.execution_start", { toolCallId: "u", toolName: "local_shell" })
      .prompt("Fix it")
      .event("abort", { reason: "user_initiated" });
    const { events } = await read(log);
    assert.deepEqual(
      events.map(({ kind }) => kind),
      ["context", "context", "context", "prompt", "interruption"],
    );
  });

  it("ties a subagent's work to the call that started it", async () => {
    const inner = { agentId: "helper" };
    const log = started()
      .begin("task", { description: "Look" }, "t")
      .event("subagent.started", { toolCallId: "t" }, inner)
      .event("user.message", { content: "Look around" }, inner)
      .call("view", { path: "a.ts" }, {}, inner);
    const [task, view] = await callsOf(log);
    assert.deepEqual([task.spawned, view.subagent, (await read(log)).session.promptCount], ["helper", "helper", 1]);
  });

  it("judges a command by its exit code, wherever that is recorded", async () => {
    const results = [
      { shellExecution: { exitCode: 0 }, result: { content: "<exited with exit code 1>" } },
      { shellExecution: { exitCode: 128 } },
      { toolTelemetry: { metrics: { exit_code: 1 } } },
      { result: { content: "no\n<shellId: 0 completed with exit code 2>" } },
      { result: { content: "<command with shellId: 0 is still running after 30 seconds>" } },
    ];
    const calls = await callsOf(results.reduce((log, result) => log.call("bash", { command: "x" }, result), started()));
    assert.deepEqual(
      calls.map(({ outcome }) => outcome),
      ["ok", "failed", "failed", "failed", "unknown"],
    );
    assert.deepEqual(calls[0].scripts, [{ text: "x", cwd: CWD }]);
  });

  it("keeps a rejected edit's proposal and the answer, and leaves the wait out of its time", async () => {
    const log = started()
      .begin("edit", { path: "a.ts", old_str: "a", new_str: "b" }, "e")
      .event("permission.requested", { requestId: "r", permissionRequest: { toolCallId: "e" } })
      .event("permission.completed", {
        requestId: "r",
        result: { kind: "denied-interactively-by-user", feedback: "Use c" },
      })
      .event("tool.execution_complete", { toolCallId: "e", success: false, error: { message: "No" } });
    const [, call, feedback] = (await read(log)).events;
    assert.deepEqual([call.outcome, call.durationMs, feedback.text], ["rejected", 2000, "Use c"]);
    assert.deepEqual(call.files[0].change.replacements, [{ oldText: "a", newText: "b" }]);
  });

  it("gives each file of a patch its numbered hunks", async () => {
    const patch =
      "*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n@@\n-a\n+b\n*** Delete File: c.ts\n*** End Patch";
    const detailedContent =
      `\ndiff --git a b\n--- a${CWD}/a.ts\n+++ b${CWD}/b.ts\n@@ -7,1 +7,1 @@\n-a\n+b\n\n` +
      `\ndiff --git a b\n--- a${CWD}/c.ts\n+++ b/dev/null\n@@ -1,1 +0,0 @@\n-c\n`;
    const [{ files }] = await callsOf(started().call("apply_patch", patch, { result: { detailedContent } }));
    assert.deepEqual(
      files.map(({ change }) => change),
      [
        { kind: "delete" },
        { kind: "move", from: `${CWD}/a.ts`, hunks: [{ oldStart: 7, newStart: 7, lines: ["-a", "+b"] }] },
        { kind: "delete", hunks: [{ oldStart: 1, newStart: 1, lines: ["-c"] }] },
      ],
    );
  });

  it("counts a fork's copied history once", async () => {
    const home = scratch();
    const parent = started()
      .call("view", { path: "a.ts" })
      .shutdown({ m: [10, 0, 1] });
    const fork = Object.assign(new EventLog("fork"), { records: [...parent.records] });
    parent.save(home);
    fork
      .prompt("More")
      .shutdown({ m: [30, 0, 3] })
      .save(home);
    const { promptCount, toolCalls, tokens } = await (await open(home)).analytics();
    assert.deepEqual([promptCount, toolCalls, tokens.input], [2, 1, 30]);
  });

  it("is read from the oldest layout until it has been converted", async () => {
    const [home, log] = [scratch(), started()];
    writeHistory(home, log.id);
    const service = await open(home);
    const listed = async () => (await service.listSessions()).map(({ title, promptCount }) => [title, promptCount]);
    assert.deepEqual(await listed(), [["Rename a", 1]]);
    put(path.join(home, ".copilot/session-state", `${log.id}.jsonl`), log.text);
    await service.refresh();
    assert.deepEqual(await listed(), [["Fix it", 1]]);
  });
});

describe("Copilot CLI's tokens", () => {
  const tokensOf = async (log: EventLog) => (await read(log)).session.tokens;
  const reply = (log: EventLog, outputTokens: number, model?: string) =>
    log.event("assistant.message", { content: "Yes", outputTokens, model });
  const resumed = () =>
    started()
      .shutdown({ m: [100, 40, 10] })
      .event("session.resume");

  it("are only output until a shutdown, which does not count it again", async () => {
    const log = reply(started(), 7, "m");
    assert.deepEqual(await tokensOf(log), { output: 7 });
    assert.deepEqual(await tokensOf(log.shutdown({ m: [100, 40, 7] })), { input: 60, cacheRead: 40, output: 7 });
  });

  it("get their model from the shutdown where messages name none", async () => {
    const { usage } = await read(reply(reply(started(), 3), 4).shutdown({ m: [100, 0, 7] }));
    assert.deepEqual(
      usage.map(({ model, output }) => [model, output]),
      [
        ["m", 7],
        ["m", 0],
      ],
    );
  });

  it("grow by the increase between cumulative shutdowns", async () => {
    assert.deepEqual(await tokensOf(resumed().shutdown({ m: [300, 90, 25] })), {
      input: 210,
      cacheRead: 90,
      output: 25,
    });
  });

  it("add up runs that count from zero, also when the later one is larger", async () => {
    assert.equal((await tokensOf(resumed().shutdown({ m: [50, 0, 5] }))).output, 15);
    assert.equal((await tokensOf(resumed().shutdown({ m: [300, 90, 25] }, START + 3000))).output, 35);
    assert.equal((await tokensOf(reply(resumed(), 25, "m").shutdown({ m: [300, 90, 25] }))).input, 270);
  });

  it("keep a crashed run's output beside a later run's totals", async () => {
    const log = reply(started(), 7, "m").event("session.resume");
    assert.equal((await tokensOf(log.shutdown({ m: [100, 0, 20] }, START + 3000))).output, 27);
  });

  it("come from each request's record where there is one", async () => {
    const usage = { model: "m", inputTokens: 100, cacheReadTokens: 40, outputTokens: 7 };
    const log = reply(started().event("session.usage_record", { usage }), 7, "m");
    assert.equal((await read(log.shutdown({ m: [100, 40, 7] }))).usage.length, 1);
    assert.deepEqual(await tokensOf(log), { input: 60, cacheRead: 40, output: 7 });
  });

  it("include a compaction's", async () => {
    const compactionTokensUsed = { inputTokens: 50, outputTokens: 5 };
    const log = started().event("session.compaction_complete", { success: true, compactionTokensUsed });
    assert.deepEqual(await tokensOf(log.shutdown({ m: [100, 0, 7] })), { input: 150, cacheRead: 0, output: 12 });
  });
});

describe("a command that the user ran in Copilot CLI", () => {
  it("is no call of the agent's", async () => {
    const start = { toolCallId: "u", toolName: "bash", arguments: { command: "rm a" }, isUserRequested: true };
    const log = new EventLog().prompt("Hi").event("tool.execution_start", start);
    const { events } = await parseTranscript(log.save(scratch()));
    assert.deepEqual(
      events.map(({ text }) => text),
      ["Hi", "!rm a"],
    );
  });
});

describe("an image that Copilot CLI keeps in an event of its own", () => {
  it("is in each prompt and result that names it, also when they are read back", () => {
    const named = { assetId: "sha256:ab", mimeType: "image/png" };
    const log = started()
      .event("session.binary_asset", { ...named, data: "AAAA" })
      .event("user.message", { content: "", attachments: [named, { assetId: "sha256:lost" }] })
      .call("view", { path: "a.png" }, { result: { content: "Viewed", binaryResultsForLlm: [named] } });
    const source = { path: log.save(scratch()) };
    const [, prompt, call] = readStep(eventLogFormat, source).recorded.filter(({ event }) => event.kind !== "usage");
    for (const { event, spans } of [prompt, call]) {
      const again = readBack(eventLogFormat, source, spans).find(({ id }) => id === event.id);
      assert.deepEqual(again && "images" in again && again.images, [{ mediaType: "image/png", base64: "AAAA" }]);
    }
  });
});
