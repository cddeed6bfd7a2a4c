import assert from "node:assert/strict";
import path from "node:path";
import { effortText } from "../../src/report/terminal/effort";
import { ClaudeSession, REJECTION, uuid } from "../support/claude";
import { saveSubagent } from "../support/claude-work";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";

const START = Date.parse("2026-10-01T09:00:00.000Z");
const at = (second: number) => new Date(START + second * 1000).toISOString();
const named = (name: string, options = {}) => new ClaudeSession({ id: uuid(name), ...options });

/** Adds records at given seconds. */
function clocked(session = new ClaudeSession()) {
  const add = (second, type, content) => {
    session.record({ type, timestamp: at(second), message: { role: type, content } });
    return steps;
  };
  const steps = {
    session,
    prompt: (second) => add(second, "user", "Go on with the totals"),
    reply: (second) => add(second, "assistant", [{ type: "text", text: "Done." }]),
    call(from, to, name, input = {}, result = {}) {
      const id = uuid(`${session.id} ${from} ${to}`);
      add(from, "assistant", [{ type: "tool_use", id, name, input }]);
      return add(to, "user", [{ type: "tool_result", tool_use_id: id, content: "ok", ...result }]);
    },
  };
  return steps;
}

const seconds = ({ time }) => [time.modelMs, time.toolsMs, time.waitingMs, time.awayMs].map((ms) => ms / 1000);

describe("effort", () => {
  const { open, serve } = useServices();

  it("counts overlapping calls once, and sets breaks apart", async () => {
    const { session } = clocked().prompt(0).call(5, 25, "Bash").call(10, 30, "Bash").reply(33);
    clocked(session).prompt(93).reply(95).prompt(3695).reply(3699);
    const { service } = await serve(session);
    // Model 0–5, 30–33, 93–95, 3695–3699; tools 5–30; waiting 33–93; away 95–3695.
    assert.deepEqual(seconds(await service.effort()), [14, 25, 60, 3600]);
    assert.equal((await service.analytics()).activeTimeMs, 40_000);
  });

  it("takes questions, refusals and held-up edits for waiting", async () => {
    const { session } = clocked()
      .prompt(0)
      .call(1, 41, "AskUserQuestion")
      .call(42, 62, "Bash", {}, { is_error: true, content: REJECTION })
      .call(63, 93, "Edit")
      .call(94, 96, "Edit")
      .reply(97);
    const effort = await (await serve(session)).service.effort();
    assert.deepEqual(seconds(effort), [5, 2, 90, 0]);
    assert.deepEqual(
      effort.time.slowestCalls.map(({ name, durationMs }) => [name, durationMs]),
      [["Edit", 2000]],
    );
  });

  it("splits the time of parallel subagents by their own records, once", async () => {
    const home = scratch();
    const { session } = clocked().prompt(0).call(2, 52, "Task").call(2, 42, "Task").reply(55);
    session.save(home);
    const service = await open(home);
    assert.deepEqual(seconds(await service.effort()), [5, 50, 0, 0]);
    saveSubagent(home, session, clocked(named("a")).prompt(2).call(10, 20, "Bash").reply(52).session);
    saveSubagent(home, session, clocked(named("b")).prompt(2).call(15, 30, "Bash").reply(42).session);
    await service.refresh();
    // Tools 10–30, and the model all the rest.
    assert.deepEqual(seconds(await service.effort()), [35, 20, 0, 0]);
  });

  it("has exact percentiles over all sessions, and the slowest calls", async () => {
    const [odd, even] = [clocked(named("odd")), clocked(named("even"))];
    for (let n = 1; n <= 30; n++) (n % 2 ? odd : even).call(n * 100, n * 101, "Bash", { command: `sleep ${n}` });
    const { service } = await serve(odd.session, even.session.call("Glob", {}, { answered: false }));
    const [{ example, ...bash }, { example: _, ...glob }] = await service.toolFigures();
    assert.deepEqual(bash, { name: "Bash", calls: 30, errors: 0, medianMs: 15_000, p95Ms: 29_000, maxMs: 30_000 });
    assert.deepEqual(glob, { name: "Glob", calls: 1, errors: 0, unknowns: 1 });
    assert.deepEqual([example.sessionId, example.text, example.timestamp], [even.session.id, "sleep 30", at(3000)]);
    assert.deepEqual(
      (await service.effort()).time.slowestCalls.map(({ text }) => text),
      Array.from({ length: 20 }, (_, i) => `sleep ${30 - i}`),
    );
  });

  it("has a call that failed for every tool with errors, however rare the tool", async () => {
    const session = new ClaudeSession().call("Bash", { command: "go test" }, { error: "Exit code 1" });
    for (let n = 0; n < 25; n++) session.call(`Tool${n}`, {}).call(`Tool${n}`, {}).call("Bash", { command: "ls" });
    const { tools } = (await (await serve(session.call("Rare", {}, { error: "No" }))).service.effort()).time;
    const failed = tools.filter(({ failedExample }) => failedExample);
    assert.deepEqual(
      failed.map(({ name }) => name),
      ["Bash", "Rare"],
    );
    assert.equal(failed[0].failedExample.text, "go test");
  });

  it("groups failures by command and cause, with an example to open, and counts a fork's copies once", async () => {
    const first = named("first")
      .call("Bash", { command: "go test ./a" }, { error: "Exit code 1\n--- FAIL: TestA" })
      .call("Bash", { command: "go test ./a" }, { error: "Exit code 1\na.go:1:2: undefined: x" })
      .edit("a.ts", "a", "b", { error: REJECTION });
    const fork = first
      .fork(uuid("fork"))
      .call("Bash", { command: "cd b && go test" }, { error: "Exit code 1\n--- FAIL: TestB" })
      .edit("b.ts", "a", "b", { error: REJECTION })
      .call("Bash", { command: "git push" }, { error: REJECTION });
    const { service } = await serve(first.wait(-3000).reply("Stopping."), fork);
    const effort = await service.effort();
    const { failures, rejectedEdits, rejectedEditCount } = effort.struggles;
    assert.deepEqual(
      failures.map(({ what, cause, count, example }) => [what, cause, count, example.text]),
      [
        ["go test", "Tests failed", 2, "--- FAIL: TestB"],
        ["go test", "Code does not compile", 1, "a.go:1:2: undefined: x"],
      ],
    );
    const { sessionId, eventId } = failures[0].example;
    assert.match(await service.timelineText(sessionId, eventId, "output"), /TestB/);
    assert.equal(rejectedEditCount, 2);
    assert.deepEqual(
      rejectedEdits.map(({ text }) => text),
      ["/home/dev/app/b.ts", "/home/dev/app/a.ts"],
    );
    assert.match(effortText(effort, 100), /go test +Tests failed +2 +--- FAIL: TestB[^]*You rejected 2 edits/);
  });

  it("calls the tools' time unknown where no call has a duration", async () => {
    const { session } = clocked().prompt(0).reply(5);
    const call = { type: "tool_use", id: uuid("unanswered"), name: "Bash", input: { command: "make" } };
    session.record({ type: "assistant", timestamp: at(6), message: { role: "assistant", content: [call] } });
    const home = scratch();
    session.save(home);
    assert.match(effortText(await (await open(home)).effort(), 100), /^Tool time +unknown$/m);
  });

  it("counts repeats within a session, for one file in all its checkouts", async () => {
    const home = scratch();
    const [app, clone, other] = ["app", "app", "other"].map((repository, n) => {
      const root = path.join(home, `checkout${n}`);
      put(path.join(root, ".git/HEAD"), "ref: refs/heads/main\n");
      put(path.join(root, ".git/config"), `[remote "origin"]\n\turl = https://example.com/dev/${repository}.git\n`);
      put(path.join(root, "a.ts"), "b");
      return named(root, { cwd: root });
    });
    app.read("a.ts").read("a.ts").read("a.ts").edit("a.ts").edit("a.ts").read("once.ts");
    app.call("Grep", { pattern: "x", path: app.cwd }).save(home);
    clone.read("a.ts").edit("a.ts").edit("a.ts").edit("a.ts", "x", "y", { error: "String to replace not found" });
    clone.edit("a.ts", "a", "b", { error: REJECTION }).save(home);
    other.read("a.ts").read("a.ts").save(home);
    const service = await open(home);
    const files = await service.fileFigures();
    const rows = files.map((file) => [
      ...[file.label, file.sessionCount, file.edits, file.reads],
      ...[file.failedEdits, file.rejectedEdits, file.repeatedEdits, file.repeatedReads],
    ]);
    assert.deepEqual(rows, [
      ["a.ts", 2, 4, 4, 1, 1, 2, 2],
      ["a.ts", 1, 0, 2, 0, 0, 0, 1],
      ["once.ts", 1, 0, 1, 0, 0, 0, 0],
    ]);
    assert.deepEqual((await service.effort()).struggles.files, files.slice(0, 2));
  });

  it("lists the most repeated of many files", async () => {
    const session = new ClaudeSession();
    for (let n = 1; n <= 25; n++) for (let read = 0; read <= n; read++) session.read(`${n}/${n % 22}.ts`);
    const { files } = (await (await serve(session)).service.effort()).struggles;
    assert.deepEqual(
      files.map(({ repeatedReads }) => repeatedReads),
      Array.from({ length: 20 }, (_, i) => 25 - i),
    );
  });

  it("follows one session's context through a compaction", async () => {
    const session = new ClaudeSession().prompt("Add up").reply("One.");
    session.assistant([{ type: "text", text: "Two." }], { usage: { input_tokens: 7, cache_read_input_tokens: 900 } });
    session.record({ type: "system", subtype: "compact_boundary", content: "Compacted" }).reply("Three.");
    const { service } = await serve(session);
    const { context } = await service.effort(session.id);
    assert.deepEqual(
      context.map(({ timestamp, tokens, compacted }) => [timestamp, tokens, compacted]),
      [
        [at(1), 130, undefined],
        [at(2), 907, undefined],
        [at(4), 130, true],
      ],
    );
    assert.equal((await service.effort()).context, undefined);
    assert.equal(effortText(await service.effort({ agent: "codex" }), 80), "");
  });
});
