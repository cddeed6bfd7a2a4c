import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { readStep } from "../../../src/agents/reading/read-source";
import { documentFormat } from "../../../src/agents/vscode-chat/formats";
import { sideLogFormat } from "../../../src/agents/vscode-chat/side-log";
import { stored } from "../../support/reading";
import { scratch } from "../../support/scratch";
import { CWD } from "../copilot-cli/log";
import { callId, chatOf, group, part, request, saveDocument, saveSideLog, sideLog, uriOf } from "./chat";

const callsIn = ({ recorded }) => stored(recorded.map(({ event }) => event).filter(({ kind }) => kind === "tool"));
const readChat = (response, calls = [], home = scratch()) =>
  readStep(documentFormat, { path: saveDocument(home, chatOf("chat", [request("Fix it", response, calls)])) });
const writesOf = (step) => callsIn(step).map(({ files, outcome }) => [path.posix.basename(files[0].path), outcome]);
const creating = (file: string) => ["create_file", { filePath: `${CWD}/${file}`, content: "a" }, "Created."];

/** Each of `calls` is [name, input, success]. */
function logOf(calls) {
  const log = sideLog("chat").prompt("Fix it");
  for (const [index, [name, input, success = true]] of calls.entries()) {
    const toolCallId = callId("Fix it", index);
    log.begin(name, input, toolCallId).event("tool.execution_complete", { toolCallId, success });
  }
  return log;
}

function readLoneLog(...calls) {
  const file = saveSideLog(scratch(), logOf(calls));
  fs.rmSync(path.join(file, "../../../workspace.json"));
  return readStep(sideLogFormat, { path: file });
}

describe("What VS Code Chat's records prove", () => {
  const edit = ["replace_string_in_file", { filePath: `${CWD}/a.ts`, oldString: "a", newString: "b" }];
  const reading = (filePath: string) => ["read_file", { filePath }];

  it("is no success from the side log, or from a call being complete", () => {
    const lone = readLoneLog(edit, ["run_in_terminal", { command: "false" }], [...edit, false]);
    assert.deepEqual(
      callsIn(lone).map(({ outcome }) => outcome),
      ["unknown", "unknown", "failed"],
    );
    const home = scratch();
    saveSideLog(home, logOf([edit]));
    const chat = readChat(
      [part("copilot_replaceString", { toolCallId: callId("Fix it") }), part("copilot_readFile")],
      [],
      home,
    );
    assert.deepEqual(
      callsIn(chat).map(({ outcome }) => outcome),
      ["unknown", "unknown"],
    );
  });

  it("is the folder that holds most of what a lone side log names", () => {
    const folderOf = (...calls) => readLoneLog(...calls).meta.cwd;
    assert.equal(folderOf(reading("/w/app/src/a.ts"), reading("/w/app/b.ts")), "/w/app");
    assert.equal(folderOf(reading("/home/me/.copilot/skills/a.md"), reading("/w/app/b.ts")), "/w/app");
    assert.equal(folderOf(reading("/w/lib/a.ts"), reading("/w/app/a.ts"), ["list_dir", { path: "/w/app" }]), "/w/app");
    assert.equal(folderOf(["run_in_terminal", { command: 'cd "/w/my app" && ls' }]), "/w/my app");
    assert.equal(folderOf(["grep_search", { query: "a", includePattern: "/w/app/**/*.ts" }]), "/w/app");
    assert.equal(folderOf(reading("c:\\w\\app\\a.ts")), "c:/w/app");
    assert.equal(folderOf(reading("a.ts")), undefined);
  });

  it("is one write, under the editor's name, where the model spells a file otherwise", () => {
    const create = (n: number) => part("copilot_createFile", { n });
    const twice = readChat(
      [create(1), group("Café.md", "a"), create(2), group("Café.md", "a")],
      [creating("Café.md"), creating("cafe\u0301.md")],
    );
    assert.deepEqual(writesOf(twice), [
      ["Café.md", "ok"],
      ["Café.md", "ok"],
    ]);
    const twoFiles = readChat(
      [create(1), create(2), group("A.md", "a"), group("a.md", "a")],
      [creating("A.md"), creating("a.md")],
    );
    assert.deepEqual(writesOf(twoFiles), [
      ["A.md", "ok"],
      ["a.md", "ok"],
    ]);
  });

  it("is a write for an edit that another program made, and nothing for bookkeeping", () => {
    const kinds = ["autoModeResolution", "planReview", "systemNotification", "mcpServersStartingSlow", "voiceProgress"];
    const step = readChat([
      ...kinds.map((kind) => ({ kind })),
      { kind: "externalEdit", uri: uriOf("a.ts"), editKind: "edit" },
    ]);
    assert.deepEqual([writesOf(step), step.stats.unknownTypes], [[["a.ts", "ok"]], undefined]);
  });
});
