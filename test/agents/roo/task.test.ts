import assert from "node:assert/strict";
import path from "node:path";
import { readStep } from "../../../src/agents/reading/read-source";
import { recognise } from "../../../src/agents/recognise";
import { roo } from "../../../src/agents/roo";
import { stored } from "../../support/reading";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { ask, OPENING, ROOT, say, text } from "../cline/examples";
import { answered, diff, exchange, opening, request, ROWS, saveTask, sent, writeExamples, written } from "./examples";

function eventsOf(rows, history?, model?) {
  const files = {
    ui_messages: [...ROWS, ...rows],
    api_conversation_history: history && [opening(model), ...history],
    history_item: { workspace: ROOT },
  };
  return stored(
    readStep(roo.formats[0], { path: saveTask(scratch(), "task", files) }).recorded.map(({ event }) => event),
  );
}
const callsOf = (rows, history?, model?) => eventsOf(rows, history, model).filter(({ kind }) => kind === "tool");
const callOf = (name: string, input, result: string, rows = []) => callsOf(rows, exchange(2, name, input, result))[0];
const xmlCallOf = (xml: string, ...results: string[]) =>
  callsOf([], [answered(2, text(xml)), sent(4, ...results.map(text))])[0];
const outcomesOf = (call) => call.files.map(({ outcome }) => outcome ?? call.outcome);
const xmlWritten = (file: string) =>
  `<file_write_result>\n<path>${file}</path>\n<operation>modified</operation>\n</file_write_result>`;

const EDIT = { path: "a.ts", diff: diff("x", "y") };
const REPLACED = { kind: "update", replacements: [{ oldText: "x\n", newText: "y\n" }] };

describe("Roo Code's tasks", () => {
  const services = useServices();

  it("count a subtask as a subagent, and the cache once", async () => {
    const home = scratch();
    writeExamples(home);
    const service = await services.open(home);
    await service.refresh();
    const [{ id, cwd, promptCount, toolCalls, tokens, models }, ...others] = await service.listSessions();
    assert.deepEqual(
      [id, cwd, promptCount, toolCalls, models, others],
      ["0199-parent", ROOT, 1, 3, ["claude-sonnet-4"], []],
    );
    assert.deepEqual([tokens.input, tokens.cacheRead, tokens.output], [2000, 3000, 200]);
  });

  it("take the task's sums only where no row has figures", () => {
    const history_item = { tokensIn: 3000, tokensOut: 120, cacheReads: 2700, totalCost: 0.03 };
    const spent = (ui_messages) =>
      readStep(roo.formats[0], { path: saveTask(scratch(), "task", { ui_messages, history_item }) }).recorded.flatMap(
        ({ event }) => (event.kind === "usage" ? [[event.input, event.costUsd]] : []),
      );
    assert.deepEqual(spent(ROWS.slice(0, 1)), [[300, 0.03]]);
    assert.deepEqual(spent(ROWS), [[400, 0.01]]);
  });

  it("keep input that is too small to include the cache, and a cost that is not zero", () => {
    const rows = [request(5, { tokensIn: 4, cost: 0 }), say(6, "api_req_deleted", { tokensIn: 7, cost: 0.5 })];
    assert.deepEqual(
      eventsOf(rows).flatMap(({ kind, input, costUsd }) => (kind === "usage" ? [[input, costUsd]] : [])),
      [
        [400, 0.01],
        [4, undefined],
        [7, 0.5],
      ],
    );
  });

  for (const [result, outcome] of [
    [written("a.ts"), "ok"],
    [`{"status":"approved","feedback":"Error is fine"}\n\n${written("a.ts")}`, "ok"],
    ["Changes successfully applied to a.ts:\n\n", "ok"],
    ['{"status":"denied","feedback":"It was not done successfully"}', "rejected"],
    ["Changes were rejected by the user.", "rejected"],
    ['{"status":"error","message":"The tool execution failed"}', "failed"],
    ["<error_details>\nNo sufficiently similar match found\n</error_details>", "failed"],
    ["Task was interrupted before this tool call could be completed.", "unknown"],
    ["No changes needed for 'a.ts'", "unknown"],
  ]) {
    it(`take an edit as ${outcome} from ${JSON.stringify(result.slice(0, 40))}`, () => {
      assert.equal(callOf("apply_diff", EDIT, result).outcome, outcome);
    });
  }

  it("take a command's outcome only from its exit code", () => {
    const ran = "Command executed in terminal within working directory '/work/app'.";
    const results = [
      `${ran} Exit code: 0\nOutput:\nExit code: 1`,
      `${ran} Command execution was not successful, inspect the cause and adjust as needed.\nExit code: 2\nOutput:\n`,
      `${ran} Exit code: <undefined, notify user>\nOutput:\nExit code: 0`,
      "Command is still running in terminal",
    ];
    const calls = results.map((result) => callOf("execute_command", { command: "echo a > b", cwd: "src" }, result));
    assert.deepEqual(calls.flatMap(outcomesOf), ["ok", "failed", "unknown", "unknown"]);
    assert.equal(calls[0].files[0].path, `${ROOT}/src/b`);
  });

  it("give the text of each kind of edit", () => {
    const change = (name: string, input, operation?) => callOf(name, input, written("a.ts", operation)).files[0].change;
    const pair = { file_path: "a.ts", old_string: "x", new_string: "y" };
    const replaced = (all: boolean) => ({ kind: "update", replacements: [{ oldText: "x", newText: "y", all }] });
    assert.deepEqual(change("apply_diff", EDIT), REPLACED);
    assert.deepEqual(change("apply_diff", { ...EDIT, diff: diff("3 | x", "3 | y") }), REPLACED);
    assert.equal(change("apply_diff", { ...EDIT, diff: diff("\\=======", "y") }).replacements[0].oldText, "=======\n");
    assert.equal(change("apply_diff", { ...EDIT, diff: diff("Title\n=====", "y") }).replacements[0].newText, "y\n");
    assert.deepEqual(change("search_replace", pair), replaced(false));
    assert.deepEqual(change("edit_file", { ...pair, expected_replacements: 2 }), replaced(true));
    assert.deepEqual(change("search_and_replace", { path: "a.ts", search: "x", replace: "y" }), replaced(true));
    assert.deepEqual(change("search_and_replace", { path: "a.ts", search: "x+", replace: "y", use_regex: "true" }), {
      kind: "update",
    });
    assert.deepEqual(change("insert_content", { path: "a.ts", line: 2, content: "y" }).hunks, [
      { newStart: 2, lines: ["+y"] },
    ]);
    assert.deepEqual(change("write_to_file", { path: "a.ts", content: "y\n" }, "created"), {
      kind: "create",
      after: "y\n",
    });
  });

  it("undo HTML's escapes as the tools do", () => {
    const history = exchange(2, "write_to_file", { path: "a.ts", content: "a &amp;&amp; b" }, written("a.ts"));
    const texts = ["gpt-5", "claude-sonnet-4"].map((model) => callsOf([], history, model)[0].files[0].change.after);
    assert.deepEqual(texts, ["a && b", "a &amp;&amp; b"]);
  });

  it("claim of a diff that applied in part only what its row shows", () => {
    const partly = `But unable to apply all diff parts to file: a.ts.\n${written("a.ts")}`;
    const row = ask(3, "tool", { tool: "appliedDiff", ...EDIT, content: "@@ -3,1 +3,1 @@\n-x\n+y\n" });
    assert.deepEqual(callOf("apply_diff", EDIT, partly).files[0].change, { kind: "update" });
    assert.deepEqual(callOf("apply_diff", EDIT, partly, [row]).files[0].change.hunks, [
      { oldStart: 3, newStart: 3, lines: ["-x", "+y"] },
    ]);
  });

  it("read calls that are written as XML, whatever tags a file has", () => {
    const content = "<path>d</path>\n<content>c</content>\n";
    const xml = `<thinking>Not <read_file><path>z</path></read_file></thinking>\n<write_to_file>\n<path>a.ts</path>\n<content>\n${content}</content>\n</write_to_file>`;
    const { files, outcome } = xmlCallOf(xml, "[write_to_file for 'a.ts'] Result:", xmlWritten("a.ts"));
    assert.deepEqual([outcome, files[0].path, files[0].change.after], ["ok", `${ROOT}/a.ts`, content]);
  });

  it("give each file of one call its own outcome", () => {
    const file = (name: string) =>
      `<file><path>${name}</path><diff><content><![CDATA[${diff("x", "y")}]]></content></diff></file>`;
    const results = ["Changes to a.ts were not approved by user", xmlWritten("b.ts"), "<error_details>\nDiff 1 failed"];
    const xml = `<apply_diff><args>${["a.ts", "b.ts", "c.ts"].map(file).join("")}</args></apply_diff>`;
    const edit = xmlCallOf(xml, "[apply_diff for 'a.ts' and 2 more files] Result:", results.join("\n\n"));
    assert.deepEqual([outcomesOf(edit), edit.files[1].change], [["rejected", "ok", "failed"], REPLACED]);
    const read = callOf(
      "read_file",
      { files: [{ path: "a" }, { path: "b" }] },
      "File: a\n1 | x\n\n---\n\nFile: b\nError: ENOENT",
    );
    assert.deepEqual(outcomesOf(read), ["ok", "failed"]);
    const patch = "*** Begin Patch\n*** Add File: a\n+x\n*** Add File: b\n+y\n*** End Patch";
    assert.deepEqual(outcomesOf(callOf("apply_patch", { patch }, written("a", "created"))), ["ok", "unknown"]);
  });

  it("take a call from its row, with no outcome, where the conversation has lost it", () => {
    const row = (second: number) => ask(second, "tool", { tool: "appliedDiff", ...EDIT });
    const calls = callsOf([row(2), request(5), row(7), request(8)], exchange(6, "apply_diff", EDIT, written("a.ts")));
    assert.deepEqual(
      calls.map(({ outcome, files }) => [outcome, files[0].change]),
      [
        ["unknown", REPLACED],
        ["ok", REPLACED],
      ],
    );
  });

  it("tell an answer to a call from a prompt", () => {
    const rows = [
      ask(2, "command", "ls"),
      say(3, "user_feedback", "Not now"),
      request(5),
      say(6, "completion_result", "Done."),
      say(7, "user_feedback", "Now lower it"),
    ];
    const kinds = eventsOf(rows, exchange(4, "execute_command", { command: "ls" }, '{"status":"denied"}')).map(
      ({ kind }) => kind,
    );
    assert.deepEqual(kinds, ["prompt", "usage", "tool", "feedback", "usage", "reply", "prompt"]);
  });

  it("are told from Cline's in any folder", () => {
    const formatOf = (rows) => recognise(put(path.join(scratch(), "copy.json"), JSON.stringify(rows))).format.name;
    assert.deepEqual([formatOf(ROWS), formatOf(OPENING)], ["roo-task", "cline-task"]);
    assert.equal(
      recognise(saveTask(scratch(), "a", { ui_messages: [ROWS[0]] }, "zoocodeorganization.zoo-code")).agent.id,
      "roo",
    );
  });
});
