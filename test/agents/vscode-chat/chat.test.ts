import assert from "node:assert/strict";
import { mutate } from "../../../src/agents/vscode-chat/mutations";
import { parseTranscript } from "../../../src/service/parse-transcript";
import { stored } from "../../support/reading";
import { scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { CWD } from "../copilot-cli/log";
import { callId, chatOf, group, part, request, saveDocument, saveLog, saveSideLog, sideLog, uriOf } from "./chat";

const read = async (requests, more = {}) =>
  stored(await parseTranscript(saveDocument(scratch(), chatOf("chat", requests, more))));
const callsOf = async (response, calls = []) =>
  (await read([request("Fix it", response, calls)])).events.filter(({ kind }) => kind === "tool");
const replacing = (filePath: string) => ({ filePath, oldString: "a", newString: "b" });

describe("VS Code's mutation log", () => {
  it("sets, cuts, appends and removes", () => {
    const chat = { requests: [{ response: [1, 2] }], repoData: {} };
    mutate(chat, { kind: 2, k: ["requests", 0, "response"], i: 0, v: [3] });
    mutate(chat, { kind: 2, k: ["requests", 0, "response"], i: 99, v: [4] });
    mutate(chat, { kind: 1, k: ["inputState", "text"], v: "x" });
    mutate(chat, { kind: 1, k: [], v: "x" });
    mutate(chat, { kind: 3, k: ["repoData"] });
    assert.deepEqual(stored(chat), { requests: [{ response: [3, 4] }], inputState: { text: "x" } });
  });

  it("skips an entry whose path is unsafe or leads nowhere, and reads on", async () => {
    const paths = [
      ["__proto__", "x"],
      ["constructor", "prototype", "x"],
      ["requests", 4e9],
      ["requests", "length"],
    ];
    const entries = [...paths, ["customTitle"]].map((k) => ({ kind: 1, k, v: "Named" }));
    const { session, stats } = await parseTranscript(saveLog(scratch(), chatOf("log", [request("Hi")]), ...entries));
    assert.deepEqual([session.title, stats.skippedLines, "x" in {}], ["Named", 4, false]);
  });
});

describe("a VS Code chat", () => {
  const { open } = useServices();

  it("has its folder, repository, branch and model", async () => {
    const repoData = { remoteUrl: "https://me:secret@github.com/Acme/App.git", localBranch: "next" };
    const { session } = await read([request("Fix it", ["Done"])], { repoData });
    assert.deepEqual(
      [session.cwd, session.repository, session.branch, session.models],
      [CWD, "Acme/App", "next", ["gpt-5"]],
    );
    assert.equal((await read([request("Hi")], { workingDirectory: "file:///c%3A/my%20app" })).session.cwd, "c:/my app");
  });

  it("joins a reply's pieces, without the code block around an edit", async () => {
    const fence = { value: "\n```\n" };
    const reference = { kind: "inlineReference", inlineReference: uriOf("a.ts") };
    const response = [
      { kind: "thinking", value: "Hm" },
      fence,
      group("a.ts", "b"),
      fence,
      "See ",
      reference,
      { value: "." },
    ];
    const { events } = await read([request("Fix it", response)]);
    assert.deepEqual(
      events.map(({ text, name }) => text ?? name),
      ["Fix it", "Hm", "textEditGroup", "See `a.ts`."],
    );
  });

  it("notes buttons, errors, cancelling and undoing, which are no prompts", async () => {
    const { events } = await read([
      request("Fix it", [], [], { result: { errorDetails: { message: "Offline" } } }),
      request("@agent Try Again", [], [], { confirmation: "Try Again", modelState: { value: 2 }, isHidden: true }),
    ]);
    assert.deepEqual(
      events.map(({ kind }) => kind),
      ["prompt", "error", "context", "interruption", "rewind"],
    );
  });

  it("counts a call once, whichever of its two records there are", async () => {
    const shown = { invocationMessage: { uris: { a: uriOf("sub.ts") } }, subAgentInvocationId: "s" };
    const calls = await callsOf(
      [
        part("copilot_readFile", shown),
        part("copilot_readFile"),
        part("vscode_other"),
        part("vscode_editFile_internal"),
      ],
      [
        ["list_dir", { path: "src" }, ""],
        ["read_file", { filePath: "a.ts" }, "text"],
        ["other_name", {}, ""],
      ],
    );
    assert.deepEqual(
      calls.map(({ name, target, subagent }) => [name, target, subagent]),
      [
        ["read_file", `${CWD}/sub.ts`, "s"],
        ["list_dir", `${CWD}/src`, undefined],
        ["read_file", `${CWD}/a.ts`, undefined],
        ["other_name", undefined, undefined],
      ],
    );
  });

  it("tells made, failed and rejected edits apart, and keeps what each proposed", async () => {
    const outputs = ["Edited", "String replacement failed: no match", "Skipped"];
    const calls = await callsOf(
      [1, 4, 5].map((type) => part("copilot_replaceString", { isConfirmed: { type } })),
      outputs.map((output) => ["replace_string_in_file", replacing("a.ts"), output]),
    );
    assert.deepEqual(
      calls.map(({ outcome }) => outcome),
      ["ok", "failed", "rejected"],
    );
    for (const { files } of calls) assert.deepEqual(files[0].change.replacements, [{ oldText: "a", newText: "b" }]);
  });

  it("credits the files that a partly failed call did change", async () => {
    const input = { replacements: [replacing("a.ts"), replacing("b.ts")] };
    const [{ outcome, files }] = await callsOf(
      [part("copilot_multiReplaceString"), group("a.ts", "b")],
      [["multi_replace_string_in_file", input, "String replacement failed: no match"]],
    );
    assert.deepEqual(
      files.map((touch) => touch.outcome ?? outcome),
      ["ok", "failed"],
    );
  });

  it("takes an edit's text from its group when the input is a sketch, or missing", async () => {
    const response = [part("copilot_insertEdit"), group("a.ts", "one", "two")];
    const change = { kind: "update", replacements: [{ oldText: "", newText: "one\ntwo" }] };
    for (const asked of [[["insert_edit_into_file", { filePath: "a.ts", code: "..." }, "Edited"]], []]) {
      const calls = await callsOf(response, asked);
      assert.deepEqual(
        calls.map(({ outcome, files }) => [outcome, files]),
        [["ok", [{ path: `${CWD}/a.ts`, operation: "write", change }]]],
      );
    }
  });

  it("gives the command that ran, and its folder only while that is known", async () => {
    const terminal = (commandLine, more = {}) =>
      part("run_in_terminal", { toolSpecificData: { commandLine, ...more } });
    const calls = await callsOf([
      terminal({ original: "ls", userEdited: "cd web" }, { terminalCommandState: { exitCode: 0, duration: 9 } }),
      terminal({ original: "cat a" }, { terminalCommandState: { exitCode: 1 } }),
      terminal({ original: "cat b" }, { cwd: uriOf("web") }),
      terminal({ original: "cat c" }, { language: "pwsh" }),
    ]);
    assert.deepEqual([calls[0].durationMs, calls[1].outcome], [9, "failed"]);
    assert.deepEqual(
      calls.map(({ scripts }) => scripts?.[0]),
      [{ text: "cd web", cwd: CWD }, { text: "cat a" }, { text: "cat b", cwd: `${CWD}/web` }, undefined],
    );
  });

  it("judges a command by its exit code, and not by being complete", async () => {
    const passed = { terminalCommandState: { exitCode: 0 }, terminalCommandOutput: { text: "ERROR: an old line" } };
    const calls = await callsOf(
      [passed, {}].map((more) => part("run_in_terminal", { toolSpecificData: { command: "cat log", ...more } })),
    );
    assert.deepEqual(
      calls.map(({ outcome }) => outcome),
      ["ok", "unknown"],
    );
  });

  it("takes tokens from the best form alone, and has none where none are recorded", async () => {
    const tokensOf = async (more) => (await read([request("Hi", [], [], more)])).session.tokens;
    const old = { result: { usage: { promptTokens: 5, completionTokens: 1 } } };
    const modelTotals = [{ model: "m", inputTokens: 100, cachedTokens: 40, outputTokens: 7 }];
    assert.equal(await tokensOf({}), undefined);
    assert.deepEqual(await tokensOf(old), { input: 5, output: 1 });
    assert.deepEqual(await tokensOf({ ...old, completionTokens: 3 }), { output: 3 });
    assert.deepEqual(await tokensOf({ ...old, modelTotals }), { input: 60, cacheRead: 40, output: 7 });
  });

  it("is hidden while empty, and counted once when its workspace was copied or it was forked", async () => {
    const home = scratch();
    const first = request("Fix it", [part("copilot_readFile")]);
    saveDocument(home, chatOf("empty", []));
    for (const hash of ["a1", "b2"]) saveDocument(home, chatOf("chat", [first]), hash);
    saveDocument(home, chatOf("fork", [first, request("More")]));
    const { sessionCount, promptCount, toolCalls } = await (await open(home)).analytics();
    assert.deepEqual([sessionCount, promptCount, toolCalls], [2, 2, 1]);
  });

  it("is listed from its side log until it is saved, and then only takes times from it", async () => {
    const [home, input, toolCallId] = [scratch(), { filePath: "a.ts" }, callId("Fix it")];
    const log = sideLog("chat").prompt("Fix it").begin("read_file", input, toolCallId);
    saveSideLog(home, log.event("tool.execution_complete", { toolCallId, success: true }));
    const service = await open(home);
    const figures = async () => {
      await service.refresh();
      const { sessionCount, promptCount, toolCalls, activeTimeMs } = await service.analytics();
      const [{ agent, title, cwd }] = await service.listSessions();
      return [agent, title, cwd, sessionCount, promptCount, toolCalls, activeTimeMs];
    };
    assert.deepEqual(await figures(), ["vscode-chat", "Fix it", CWD, 1, 1, 1, 1000]);
    const saved = request("Fix it", [part("copilot_readFile")], [["read_file", input, "text"]]);
    saveLog(home, chatOf("chat", [saved], { customTitle: "Saved" }));
    assert.deepEqual(await figures(), ["vscode-chat", "Saved", CWD, 1, 1, 1, 1000]);
  });
});
