import assert from "node:assert/strict";
import { extractFileAccesses } from "../../../src/model/accesses";
import { countLines, hunksOf } from "../../../src/model/changes";
import { ClaudeSession, REJECTION } from "../../support/claude";
import { parsed } from "../../support/claude-work";

const callsOf = async (session) => (await parsed(session)).events.filter((event) => event.kind === "tool");
const use = (id) => ({ type: "tool_use", id, name: "Edit", input: { file_path: "/a.ts" } });
const result = (id, content, failed = false) => ({ type: "tool_result", tool_use_id: id, content, is_error: failed });

describe("a Claude Code call's outcome", () => {
  for (const [outcome, content, failed, fields = {}] of [
    ["ok", "Updated.", false],
    ["ok", REJECTION, false],
    ["failed", "<tool_use_error>String not found</tool_use_error>", true],
    ["failed", "Exit code 1", true],
    ["failed", "<tool_use_error>Sibling tool call errored</tool_use_error>", true],
    ["rejected", REJECTION, true],
    ["rejected", [{ type: "text", text: "The user doesn't want to take this action right now." }], true],
    ["rejected", "Permission to use Edit has been denied.", true],
    ["rejected", "Permission for this tool use was denied.", true],
    ["rejected", "[Request interrupted by user for tool use]", true],
    ["rejected", "No.", true, { toolDenialKind: "permission-rule" }],
    ["unknown", REJECTION, true, { toolDenialKind: "cancelled" }],
    ["unknown", "[Tool call did not complete]", true],
    ["unknown", "", false, { toolUseResult: { interrupted: true } }],
    ["unknown", "Staged.", false, { toolUseResult: { staged: true } }],
  ] as const) {
    it(`is ${outcome} for ${JSON.stringify([content, failed, fields])}`, async () => {
      const session = new ClaudeSession().assistant([use("1")]).prompt([result("1", content, failed)], fields);
      const transcript = await parsed(session);
      assert.equal(extractFileAccesses(transcript)[0].outcome, outcome);
      assert.deepEqual([transcript.stats.orphanedToolCalls, transcript.session.promptCount], [0, 0]);
    });
  }

  it("is unknown with no result, and the call is named", async () => {
    const transcript = await parsed(new ClaudeSession().assistant([use("toolu_lost")]));
    assert.equal(extractFileAccesses(transcript)[0].outcome, "unknown");
    assert.equal(transcript.stats.orphanedToolCalls, 1);
    assert.deepEqual(transcript.stats.warnings, ["tool call toolu_lost has no result"]);
  });

  it("comes from its own result, in any order", async () => {
    const session = new ClaudeSession({ start: "2026-10-01T09:59:58.500Z" }).assistant([use("1"), use("2")]);
    session.prompt([result("2", "no", true), result("nobody's", "x")]).prompt([result("1", "yes")]);
    assert.deepEqual(
      (await callsOf(session)).map(({ outcome, output, durationMs }) => [outcome, output, durationMs]),
      [
        ["ok", "yes", 2000],
        ["failed", "no", 1000],
      ],
    );
  });

  it("stays when the call's record is repeated", async () => {
    const session = new ClaudeSession().edit("a.ts");
    const calls = await callsOf(session.raw(session.records[0]));
    assert.deepEqual(
      calls.map(({ outcome }) => outcome),
      ["ok"],
    );
  });
});

describe("the files of a Claude Code call", () => {
  for (const [toolName, input, path, operation, outcome = "ok"] of [
    ["Read", { file_path: "/x/a.ts" }, "/x/a.ts", "read"],
    ["Glob", { pattern: "*.ts", path: "src" }, "/home/dev/app/src", "read"],
    ["Grep", { pattern: "total", path: "../lib" }, "/home/dev/lib", "read"],
    ["Edit", { file_path: "/x/a.ts" }, "/x/a.ts", "write"],
    ["Write", { file_path: "C:\\X\\a.ts" }, "C:\\X\\a.ts", "write"],
    ["MultiEdit", { file_path: "a.ts", edits: [] }, "/home/dev/app/a.ts", "write"],
    ["NotebookEdit", { notebook_path: "/x/a.ipynb" }, "/x/a.ipynb", "write"],
    ["mcp__fs__open", { file_path: "/x/a.ts" }, "/x/a.ts", "read", "unknown"],
    ["mcp__fs__cells", { notebook_path: "/x/a.ipynb" }, "/x/a.ipynb", "read", "unknown"],
    ["constructor", { path: "a.ts" }, "/home/dev/app/a.ts", "read", "unknown"],
  ] as const) {
    it(`are a ${operation} for ${toolName}`, async () => {
      const transcript = await parsed(new ClaudeSession().call(toolName, input));
      const timestamp = "2026-10-01T09:00:00.000Z";
      assert.deepEqual(extractFileAccesses(transcript), [{ path, operation, toolName, outcome, timestamp }]);
    });
  }

  it("are none where it names none, and it keeps its name, input and output", async () => {
    const calls = [
      ["Grep", { pattern: "total" }],
      ["Read", { file_path: 7 }],
      ["Edit", null],
      ["Write", { file_path: " " }],
      ["mcp__web__get", { path: "https://example.com/a" }],
      ["Novel", "text"],
    ] as const;
    const session = new ClaudeSession();
    for (const [name, input] of calls) session.call(name, input, { output: name });
    assert.deepEqual(
      (await callsOf(session)).map(({ name, input, output, files }) => [name, input, output, files]),
      calls.map(([name, input]) => [name, input, name, []]),
    );
  });

  it("are joined to the folder that the call ran in", async () => {
    const content = [{ type: "tool_use", id: "1", name: "Read", input: { file_path: "a.ts" } }];
    const session = new ClaudeSession().prompt("Go").record({ type: "assistant", cwd: "/lib", message: { content } });
    const transcript = await parsed(session);
    assert.equal(extractFileAccesses(transcript)[0].path, "/lib/a.ts");
    assert.equal(transcript.session.cwd, "/home/dev/app");
  });

  const edit = { old_string: "a", new_string: "b" };
  const patch = [{ oldStart: 4, newStart: 4, lines: ["-a", "+b", "-a", "+b", "\\ No newline at end of file"] }];
  for (const [what, name, input, rich, expected] of [
    ["an edit with no rich result", "Edit", edit, undefined, ["update", 1, 1]],
    ["an edit that the user changed", "Edit", edit, { oldString: "a", newString: "x\ny" }, ["update", 2, 1]],
    ["an edit of every occurrence", "Edit", edit, { structuredPatch: patch }, ["update", 2, 2]],
    ["an edit of nothing", "Edit", { old_string: "", new_string: "a\nb" }, undefined, ["create", 2, 0]],
    ["several edits", "MultiEdit", { edits: [edit, { ...edit, new_string: "" }] }, undefined, ["update", 1, 2]],
    ["a new file", "Write", { content: "a\n" }, { type: "create", structuredPatch: [] }, ["create", 1, 0]],
    ["a rewrite", "Write", { content: "a\nc\n" }, { type: "update", originalFile: "a\nb\n" }, ["update", 1, 1]],
    ["a write with no rich result", "Write", { content: "a\n" }, undefined, ["overwrite", 1, 0]],
    ["a cell", "NotebookEdit", { new_source: "b" }, { old_source: "a", new_source: "b" }, ["update", 1, 1]],
  ] as const) {
    it(`have the change of ${what}`, async () => {
      const [call] = await callsOf(new ClaudeSession().call(name, { file_path: "/a", ...input }, { result: rich }));
      const { change } = call.files[0];
      assert.ok(change);
      const { added, removed } = countLines(hunksOf(change));
      assert.deepEqual([change.kind, added, removed], expected);
    });
  }
});
