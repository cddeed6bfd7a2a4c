import assert from "node:assert/strict";
import path from "node:path";
import { cline } from "../../../src/agents/cline";
import { sessionFormat } from "../../../src/agents/cline/session";
import { failureOf } from "../../../src/agents/calls/failures";
import { checkRunsOf } from "../../../src/agents/shell/check-runs";
import { readStep } from "../../../src/agents/reading/read-source";
import { stored } from "../../support/reading";
import { scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { at, exchange, OPENING, ROOT, saveSession, saveTask, text, user, writeExamples } from "./examples";

const stepOf = (messages, metadata?) =>
  readStep(sessionFormat, { path: saveSession(scratch(), "one", messages, metadata) });
const eventsOf = (messages) => stored(stepOf(messages).recorded.map(({ event }) => event));
const callOf = (name, input, content, more?) =>
  eventsOf(exchange(1, name, input, content, more)).find(({ kind }) => kind === "tool");

describe("Cline's sessions", () => {
  const { open } = useServices();

  it("give each command of one call its own outcome", () => {
    const commands = ["echo a > a.ts", "cat gone.ts", "npm test", "npm run lint"];
    const failed = (result: string) => ({ result, error: "Command exited with code 1", success: false });
    const passed = { result: "", success: true };
    const call = callOf("run_commands", { commands }, [
      passed,
      failed("cat: gone.ts: No such file"),
      passed,
      failed(""),
    ]);
    assert.deepEqual([call.outcome, ...call.files.map(({ outcome }) => outcome)], ["failed", "ok", undefined]);
    assert.deepEqual(
      checkRunsOf(call, ROOT).map(({ outcome }) => outcome),
      ["passed", "failed"],
    );
    assert.deepEqual(failureOf(call).slice(0, 2), ["cat", "No such file or folder"]);
  });

  it("know a refusal, and no outcome for a command without an exit code", () => {
    const error = "Not now -- NOT a tool or system failure. Clarify with user before proceeding.";
    assert.equal(
      callOf("run_commands", { commands: ["ls"] }, JSON.stringify({ error }), { is_error: true }).outcome,
      "rejected",
    );
    assert.equal(callOf("execute_command", { command: "ls" }, "Command executed.\nOutput:\nls: no").outcome, "unknown");
  });

  it("take the recorded cost, unless it is zero", () => {
    const costing = (cost: number) => ({ ...user(1), role: "assistant", metrics: { inputTokens: 5, cost } });
    assert.deepEqual(
      [0.25, 0].map((cost) => eventsOf([costing(cost)])[0].costUsd),
      [0.25, undefined],
    );
  });

  for (const [how, notice, metadata] of [
    ["its notice", [{ role: "user", content: "Warning: this is a legacy conversation, which means…" }], {}],
    ["its manifest", [], { migratedFromLegacyTask: true }],
  ] as const) {
    it(`count a classic task once that was carried over, by ${how}`, async () => {
      const home = scratch();
      saveTask(home, OPENING);
      const copy = [
        { role: "user", content: "Rename the flag" },
        { role: "assistant", content: "Renamed.", metrics: { inputTokens: 110, outputTokens: 5 } },
      ];
      const later = [user(40, text("Now read it")), ...exchange(41, "read_files", { files: [{ path: "a.ts" }] }, "2")];
      saveSession(home, String(at(20)), [...copy, ...notice, ...later], { title: "Rename the flag", ...metadata });
      const service = await open(home);
      await service.refresh();
      const sessions = await service.listSessions();
      const figures = sessions.map(({ promptCount, toolCalls, tokens, name }) => [
        promptCount,
        toolCalls,
        tokens.output,
        name,
      ]);
      assert.deepEqual(figures, [[2, 1, 45, undefined]]);
      assert.equal(sessions[0].isEditorOnly, undefined);
      assert.deepEqual((await service.resumption(String(at(20)))).args, ["--id", String(at(20))]);
    });
  }

  it("count a fork's copy once, and a subagent toward its parent", async () => {
    const home = scratch();
    writeExamples(home);
    const service = await open(home);
    await service.refresh();
    const sessions = await service.listSessions();
    assert.deepEqual(
      sessions.map((one) => [one.title, one.repository, one.branch, one.promptCount, one.toolCalls, one.tokens]),
      [
        ["Rename the flag", "team/app", undefined, 1, 1, { input: 20, cacheRead: 200, output: 10 }],
        ["Explain the limit", undefined, undefined, 1, 0, { input: 70, cacheRead: 900, cacheWrite: 30, output: 40 }],
        ["Raise the limit", "team/app", "limits", 1, 2, { input: 140, cacheRead: 1800, cacheWrite: 60, output: 80 }],
      ],
    );
  });

  it("count their messages, and the blocks of unknown types", () => {
    const { stats } = stepOf([user(1, text("Go"), { type: "audio" }), ...exchange(2, "read_files", {}, "")]);
    assert.deepEqual([stats.totalLines, stats.skippedLines, stats.unknownTypes], [3, 0, { audio: 1 }]);
  });

  it("have a name only if it is not the first prompt", () => {
    const nameOf = (title) => stepOf([user(1, text("Raise the\nlimit"))], { title }).meta.name;
    assert.deepEqual(["Raise the li", "Limits"].map(nameOf), [undefined, "Limits"]);
  });

  it("tell what was typed from what was added", () => {
    const typed = text('<mode_notice>Now acting</mode_notice>\n<user_input mode="act">Fix <b></user_input>');
    const image = { type: "image", mediaType: "image/png", data: "AA==" };
    const events = eventsOf([
      user(1, typed, image, { type: "file", path: "a.ts", content: "x" }),
      { ...user(2, text("So far")), metadata: { kind: "compaction_summary" } },
    ]);
    assert.deepEqual(
      events.map((event) => [event.kind, event.text, event.images?.length]),
      [
        ["prompt", "Fix <b>", 1],
        ["context", "a.ts\nx", undefined],
        ["compaction", "So far", undefined],
      ],
    );
  });

  it("give each form of an edit", () => {
    const changeOf = (input, result = "Edited") =>
      callOf("editor", { path: "a.ts", ...input }, JSON.stringify({ result, success: true })).files[0].change;
    const replacing = { old_text: "x", new_text: "y" };
    assert.deepEqual(changeOf(replacing), { kind: "update", replacements: [{ oldText: "x", newText: "y" }] });
    assert.deepEqual(changeOf(replacing, "Edited a.ts\n```diff\n-7: a = x;\n+7: a = y;\n```").hunks, [
      { oldStart: 7, newStart: 7, lines: ["-a = x;", "+a = y;"] },
    ]);
    assert.deepEqual(changeOf(replacing, "File created successfully"), { kind: "create", after: "y" });
    assert.deepEqual(changeOf({ new_text: "a\nb", insert_line: 3 }).hunks, [
      { oldStart: 3, newStart: 3, lines: ["+a", "+b"] },
    ]);
    assert.deepEqual(
      callOf("apply_patch", { input: "*** Begin Patch\n*** Delete File: a.ts\n*** End Patch" }, "").files,
      [{ path: `${ROOT}/a.ts`, operation: "write", change: { kind: "delete" } }],
    );
  });

  it("give outcomes, for each file of a read that partly failed", () => {
    const edit = { path: "a.ts", old_text: "x", new_text: "y" };
    assert.equal(callOf("editor", edit, '{"error":"Not found","success":false}').outcome, "failed");
    assert.equal(callOf("editor", edit, "Broke", { is_error: true }).outcome, "failed");
    assert.equal(callOf("editor", edit, '{"error":"User denied the tool execution"}').outcome, "rejected");
    const read = callOf("read_files", { file_paths: ["a.ts", "b.ts"] }, [
      { result: "x", success: true },
      { error: "No file", success: false },
    ]);
    assert.deepEqual(
      read.files.map(({ outcome }) => outcome ?? read.outcome),
      ["ok", "failed"],
    );
    assert.deepEqual([read.output, read.durationMs], ["x\nNo file", 1000]);
  });

  it("give each command as a script, with arguments kept as words", () => {
    const { scripts } = callOf("run_commands", { commands: ["ls", { command: "echo", args: ["a > b"] }] }, []);
    assert.deepEqual(scripts, [
      { text: "ls", cwd: ROOT },
      { text: "echo 'a > b'", cwd: ROOT },
    ]);
  });

  it("are looked for where the variables and the editors put them", () => {
    const env = { CLINE_DIR: "/c", CLINE_DATA_DIR: "/d", CLINE_SESSION_DATA_DIR: "/s" };
    const folders = cline.folders({ home: "/h", env, platform: "darwin" });
    const classic = "/h/Library/Application Support/Code/User/globalStorage/saoudrizwan.claude-dev/tasks";
    for (const folder of ["/c/data/sessions", "/d/sessions", "/d/tasks", "/s", classic]) {
      assert.ok(folders.map((one) => path.join(one)).includes(path.join(folder)), folder);
    }
  });

  it("can be resumed, and classic tasks cannot", () => {
    assert.deepEqual(
      cline.formats.map(({ name }) => cline.resume("one", name)),
      [{ command: "cline", args: ["--id", "one"] }, undefined],
    );
  });
});
