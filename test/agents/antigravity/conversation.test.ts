import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { antigravity } from "../../../src/agents/antigravity";
import { readStep } from "../../../src/agents/reading/read-source";
import { stored } from "../../support/reading";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { asks, at, encoded, messageFrom, ROOT, save, saveHistory, step, user, writeExamples } from "./examples";

const callsOf = (...steps) =>
  stored(readStep(antigravity.formats[0], { path: save(scratch(), "one", steps) }).recorded)
    .map(({ event }) => event)
    .filter(({ kind }) => kind === "tool");
const outcomesOf = (...steps) => callsOf(...steps).map(({ outcome }) => outcome);
const write = (name: string): [string, object] => ["write_to_file", { TargetFile: `${ROOT}/${name}`, CodeContent: "" }];
const run: [string, object] = ["run_command", { CommandLine: "make", Cwd: ROOT }];

describe("Antigravity's conversations", () => {
  const { open } = useServices();

  it("count subagents toward the first conversation, and only the CLI's can be resumed", async () => {
    const home = scratch();
    writeExamples(home);
    const sessions = await (await open(home)).listSessions();
    assert.deepEqual(
      sessions.map((one) => [
        one.id,
        one.cwd,
        one.promptCount,
        one.toolCalls,
        one.models,
        one.tokens,
        one.isEditorOnly,
      ]),
      [
        ["one", ROOT, 1, 4, ["Gemini 3.5 Flash (High)"], { input: 100, cacheRead: 900, output: 40 }, undefined],
        ["edited", `${ROOT}/docs`, 1, 1, undefined, undefined, true],
      ],
    );
  });

  it("with no line in the history are placed where most of their calls point", async () => {
    const home = scratch();
    const view: [string, object] = ["view_file", { AbsolutePath: `${ROOT}/a.ts` }];
    const aside: [string, object] = ["write_to_file", { TargetFile: "/tmp/try.py" }];
    save(home, "reads", [user(0, "Look"), asks(1, view)]);
    save(home, "writes", [user(0, "Write"), asks(1, aside, write("src/a.ts"), write("lib/b.ts"))]);
    save(home, "runs", [user(0, "Run"), asks(1, ["run_command", { CommandLine: "ls", Cwd: "/tmp" }], run)]);
    const sessions = await (await open(home)).listSessions();
    assert.deepEqual(
      sessions.map(({ cwd }) => cwd),
      [ROOT, ROOT, ROOT],
    );
  });

  it("take a command's failure from the first line of its result only", () => {
    const outcome = (text: string) => outcomesOf(asks(1, run), step(2, "RUN_COMMAND", text))[0];
    assert.equal(outcome("The make command failed with exit code: 2"), "failed");
    assert.equal(outcome("The command completed successfully.\nfailed with exit code: 2"), "ok");
  });

  it("keep their folder in the archive, which takes no other conversation's prompt", async () => {
    const home = scratch();
    const file = save(home, "one", [user(0, "Raise the limit")]);
    const own = { display: "More", workspace: ROOT, conversationId: "one" };
    saveHistory(home, [{ display: "Other", workspace: "/other", conversationId: "two" }, own]);
    assert.deepEqual(antigravity.formats[0].keptWith(file), [
      { path: path.join(home, ".gemini/antigravity-cli/history.jsonl"), excerpt: JSON.stringify(own) },
    ]);
    const service = await open(home);
    await service.refresh();
    fs.rmSync(path.join(home, ".gemini"), { recursive: true });
    await service.refresh();
    assert.equal((await service.listSessions())[0].cwd, ROOT);
  });

  it("are unread where they have no transcript", () => {
    const home = scratch();
    save(home, "one", []);
    for (const name of ["one.db", "old.pb"]) put(path.join(home, ".gemini/antigravity-cli/conversations", name), "");
    const unread = antigravity.unreadStores[0].sessions({ home, env: {}, platform: "linux" });
    assert.deepEqual(
      unread.map(({ id }) => id),
      ["old"],
    );
  });
});

describe("Antigravity's calls", () => {
  const done = (index: number) => step(index, "CODE_ACTION", "Created file");
  const failed = (index: number) => step(index, "GENERIC", "Encountered error in step: no", { status: "ERROR" });

  it("get their results by their order, also where those are written first", () => {
    assert.deepEqual(outcomesOf(done(3), asks(1, write("a"), write("b")), failed(2)), ["failed", "ok"]);
  });

  it("never get another call's result, or what the user did", () => {
    assert.deepEqual(outcomesOf(asks(1, write("a"), write("b")), done(3)), ["unknown", "ok"]);
    assert.deepEqual(outcomesOf(asks(1, write("a")), asks(2, write("b")), done(3)), ["unknown", "ok"]);
    assert.deepEqual(outcomesOf(asks(1, write("a")), { ...done(2), source: "USER_EXPLICIT" }), ["unknown"]);
    assert.deepEqual(outcomesOf(asks(1, write("a")), step(4, "VIEW_FILE", "1: a")), ["unknown"]);
  });

  it("are all kept when a rewind has their numbers used again", () => {
    const again = [user(0, "Again"), asks(1, write("b")), failed(2)].map((one) => ({ ...one, created_at: at(50) }));
    assert.deepEqual(outcomesOf(user(0, "Write"), asks(1, write("a")), done(2), ...again), ["ok", "failed"]);
  });

  it("fail by a command's exit code, which a later message may bring", () => {
    const ended = (text: string) => outcomesOf(asks(1, run), step(2, "RUN_COMMAND", text))[0];
    assert.equal(ended("\t\tThe command failed with exit code: 1\n\t\tOutput:\n\t\tno"), "failed");
    assert.equal(ended("The command completed successfully.\nThe command failed with exit code: 1"), "ok");
    assert.equal(ended("Command exited with code 0."), "ok");
    const began = [asks(1, run), step(2, "GENERIC", "background task with task id: one/task-2", { status: "RUNNING" })];
    assert.deepEqual(outcomesOf(...began), ["unknown"]);
    const ending = messageFrom(3, "one/task-2", "finished with result:\nCommand exited with code 2.");
    assert.deepEqual(outcomesOf(...began, ending), ["failed"]);
  });

  it("take an edit from its diff, and nothing from text that was cut", () => {
    const whole = encoded({ TargetFile: `${ROOT}/a.ts`, TargetContent: "1", ReplacementContent: "2" });
    const cut = { ...whole, ReplacementContent: '"2\n<truncated 99 bytes>' };
    const changeOf = (args: object, diff: string) =>
      callsOf(
        asks(1, ["replace_file_content", args]),
        step(2, "CODE_ACTION", `[diff_block_start]\n@@ -4,2 +4,2 @@\n-1\n${diff}\n \n[diff_block_end]`),
      )[0].files[0].change;
    assert.deepEqual(changeOf(cut, "+2").hunks, [{ oldStart: 4, newStart: 4, lines: ["-1", "+2"] }]);
    assert.deepEqual(changeOf(whole, "<truncated 9 bytes>").replacements, [{ oldText: "1", newText: "2", all: false }]);
    assert.deepEqual(changeOf(cut, "<truncated 9 bytes>"), { kind: "update" });
  });

  it("give a file's text only from a view of all of it", () => {
    const [view] = callsOf(asks(1, ["view_file", { AbsolutePath: `${ROOT}/a.ts` }]));
    const textIn = (body: string) =>
      antigravity.wholeFileIn(
        view,
        `Total Lines: 3\n${body}\nThe above content shows the entire, complete file contents.`,
      );
    assert.equal(textIn("1: a\n2:   b\n3: "), "a\n  b\n");
    assert.equal(textIn("1: a\n<truncated 9 bytes>\n3: "), undefined);
  });
});
