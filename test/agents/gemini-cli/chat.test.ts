import assert from "node:assert/strict";
import path from "node:path";
import { geminiCli } from "../../../src/agents/gemini-cli";
import { logFormat } from "../../../src/agents/gemini-cli/chat";
import { readStep } from "../../../src/agents/reading/read-source";
import { stored } from "../../support/reading";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { at, call, gemini, header, ROOT, saveDocument, saveLog, user, writeExamples } from "./examples";

const stepOf = (...records) => readStep(logFormat, { path: saveLog(scratch(), [header("one"), ...records]) });
const eventsOf = (...records) => stored(stepOf(...records).recorded.map(({ event }) => event));
const callsOf = (...toolCalls) => eventsOf(gemini(1, { toolCalls }));
const saidIn = (...records) => eventsOf(...records).map(({ kind, text }) => [kind, text]);
const changeOf = (one) => callsOf(one)[0].files[0].change;

describe("Gemini CLI's sessions", () => {
  const { open } = useServices();
  async function sessionsIn(home: string) {
    const service = await open(home);
    await service.refresh();
    return service.listSessions();
  }

  it("count a rewritten message once, and a subagent toward its parent", async () => {
    const home = scratch();
    writeExamples(home);
    const sessions = await sessionsIn(home);
    assert.deepEqual(
      sessions.map((one) => [one.id, one.title, one.cwd, one.promptCount, one.toolCalls, one.tokens]),
      [
        ["older", "Start a changelog", ROOT, 1, 1, { input: 100, cacheRead: 900, output: 48 }],
        ["current", "Raise the limit", ROOT, 2, 3, { input: 200, cacheRead: 1800, output: 96 }],
      ],
    );
  });

  it("are one when an upgrade and a resume have left three files", async () => {
    const home = scratch();
    const messages = [user(1, "Add a test"), gemini(2, { content: "Added.", tokens: { input: 5, output: 1 } })];
    saveDocument(home, "one", messages);
    saveDocument(home, "one", messages, "app");
    saveLog(home, [header("one"), ...messages, user(3, "And another"), { $set: { summary: "Tests" } }]);
    assert.deepEqual(
      (await sessionsIn(home)).map(({ title, promptCount, tokens }) => [title, promptCount, tokens]),
      [["Tests", 2, { input: 5, output: 1 }]],
    );
  });

  it("get their folder from the registry, and have none if nothing has its hash", async () => {
    const home = scratch();
    const read = call("read_file", { absolute_path: "/elsewhere/a.ts" });
    saveDocument(home, "one", [user(1, "Look"), gemini(2, { toolCalls: [read] })]);
    assert.equal((await sessionsIn(home))[0].cwd, undefined);
    put(path.join(home, ".gemini/projects.json"), JSON.stringify({ projects: { [ROOT]: "app" } }));
    assert.equal((await sessionsIn(home))[0].cwd, ROOT);
  });

  it("are hidden while nobody has typed", async () => {
    const home = scratch();
    saveLog(home, [header("one"), user(0, "<session_context>Today</session_context>"), user(1, "/quit")]);
    assert.deepEqual(await sessionsIn(home), []);
  });

  it("are looked for below GEMINI_CLI_HOME and where the macOS sandbox puts them, in chats only", () => {
    const folders = geminiCli.folders({ home: "/h", env: { GEMINI_CLI_HOME: "/g" }, platform: "linux" });
    const below = (root: string) => [path.join(root, ".gemini/tmp"), path.join(root, ".cache/.gemini/tmp")];
    assert.deepEqual(folders, ["/g", "/h"].flatMap(below));
    assert.deepEqual(["app/chats/id", "app/tool-outputs"].map(geminiCli.enters), [true, false]);
  });
});

describe("Gemini CLI's messages", () => {
  it("are prompts only as far as they were typed", () => {
    const attached = "--- Content from referenced files ---\nx";
    assert.deepEqual(
      saidIn(
        user(1, `Fix @a.ts\n${attached}`),
        user(2, "/work/app/a.ts is slow"),
        user(3, "Review all of it", { displayContent: "/review" }),
        user(4, "<state_snapshot>So far</state_snapshot>"),
        user(5, "Request cancelled.", { type: "info" }),
        user(6, "Quota", { type: "error" }),
      ),
      [
        ["prompt", "Fix @a.ts"],
        ["context", attached],
        ["prompt", "/work/app/a.ts is slow"],
        ["command", "/review"],
        ["context", "Review all of it"],
        ["compaction", "<state_snapshot>So far</state_snapshot>"],
        ["interruption", "Request cancelled."],
        ["error", "Quota"],
      ],
    );
  });

  it("keep images and thoughts, and give no usage for zero tokens", () => {
    const [prompt, ...rest] = eventsOf(
      user(1, { inlineData: { mimeType: "image/png", data: "AA==" } }),
      gemini(2, { thoughts: [{ subject: "Plan", description: "Look" }], tokens: { input: 0, output: 0 } }),
    );
    assert.deepEqual(prompt.images, [{ mediaType: "image/png", base64: "AA==" }]);
    assert.deepEqual(
      rest.map(({ kind, text }) => [kind, text]),
      [["thinking", "**Plan**\nLook"]],
    );
  });

  it("name the files that a pattern matched, and none if nothing did", () => {
    const paths = (include, output) =>
      callsOf(call("read_many_files", { include }, output))[0].files.map(({ path }) => path);
    assert.deepEqual(paths(["*.ts"], "--- a.ts ---\n\nx\n--- End of content ---"), [`${ROOT}/a.ts`]);
    assert.deepEqual(paths(["a.ts"], "No files matching the criteria were found or all were skipped."), []);
  });

  it("take no result from a sibling call, and no accesses from a command left running", () => {
    const result = [{ functionResponse: { id: "sibling", response: { output: "Exit Code: 1" } } }];
    const [one] = callsOf({ ...call("run_shell_command", { command: "rm a", is_background: true }), result });
    assert.deepEqual([one.outcome, one.output, one.files], ["ok", undefined, []]);
  });

  it("keep their first output when a new list masks it", () => {
    const reading = (output) => gemini(1, { toolCalls: [call("read_file", { file_path: "a.ts" }, output)] });
    const [read] = eventsOf(reading("text"), user(2, "Next"), { $set: { messages: [reading("masked")] } });
    assert.equal(read.output, "text");
  });

  it("are counted when their type is unknown", () => {
    assert.deepEqual(stepOf(user(1, "", { type: "poem" }), { $move: 1 }).stats.unknownTypes, { poem: 1, $move: 1 });
  });
});

describe("Gemini CLI's calls", () => {
  const edit = { file_path: "a.ts", old_string: "x", new_string: "y" };

  it("have the outcome that their status and words give", () => {
    const shell = (output) => call("run_shell_command", { command: "make" }, output);
    const cases = [
      [shell("<untrusted_context>\nOutput: no\nExit Code: 2\nProcess Group PGID: 7\n</untrusted_context>"), "failed"],
      [shell("Output: a log\nExit Code: 2\nits end\nProcess Group PGID: 7"), "ok"],
      [shell("Output: (empty)\nError: (none)\nExit Code: 0\nSignal: (none)\nBackground PIDs: (none)"), "ok"],
      [shell("Command was cancelled by user before it could complete."), "unknown"],
      [call("replace", edit, "No match", { status: "error" }), "failed"],
      [
        call("replace", edit, "[Operation Cancelled] Reason: User denied execution.", { status: "cancelled" }),
        "rejected",
      ],
      [call("replace", edit, "[Operation Cancelled] Reason: Aborted", { status: "cancelled" }), "unknown"],
      [call("replace", edit, "", { status: "scheduled" }), "unknown"],
    ];
    for (const [one, outcome] of cases) assert.equal(callsOf(one)[0].outcome, outcome, JSON.stringify(one));
  });

  it("give the change that was made, else the one proposed", () => {
    const replacements = [{ oldText: "x", newText: "y", all: false }];
    const shown = (newContent) => ({
      resultDisplay: { originalContent: "x\n", newContent, fileDiff: `--- a\n+++ a\n@@ -1 +1 @@\n-x\n+${newContent}` },
    });
    assert.deepEqual(changeOf(call("replace", edit)), { kind: "update", replacements });
    assert.deepEqual(changeOf(call("replace", edit, "", shown("y\n"))).replacements, replacements);
    assert.deepEqual(changeOf(call("replace", edit, "", shown("z\n"))), {
      ...{ kind: "update", before: "x\n", after: "z\n" },
      hunks: [{ oldStart: 1, newStart: 1, lines: ["-x", "+z"] }],
    });
    const write = (output) => changeOf(call("write_file", { file_path: "a.ts", content: "x" }, output));
    assert.deepEqual(write("Successfully created and wrote to new file"), { kind: "create", after: "x" });
    assert.deepEqual(write("Successfully overwrote file"), { kind: "overwrite", after: "x" });
  });

  it("name the files that were read, and the folder of a command", () => {
    const [many, search, shell] = callsOf(
      call(
        "read_many_files",
        { include: ["*.ts"] },
        `--- ${ROOT}/a.ts ---\n\n--- a heading ---\n--- End of content ---`,
      ),
      call("list_directory", { dir_path: "src" }),
      call("run_shell_command", { command: "ls", dir_path: "src" }),
    );
    assert.deepEqual([many.files, search.files], [[{ path: `${ROOT}/a.ts`, operation: "read" }], []]);
    assert.deepEqual(shell.scripts, [{ text: "ls", cwd: `${ROOT}/src` }]);
  });

  it("take their own response, and a duration only where their start is known", () => {
    const [first, second] = [call("glob", {}, "first"), call("grep_search", {}, "second")];
    const result = [...first.result, ...second.result];
    const calls = callsOf({ ...first, result, timestamp: at(3) }, { ...second, result, timestamp: at(9) });
    assert.deepEqual(
      calls.map(({ output, timestamp, durationMs }) => [output, timestamp, durationMs]),
      [
        ["first", at(1), 2000],
        ["second", at(9), undefined],
      ],
    );
  });
});

describe("Gemini CLI's commands", () => {
  it("have the commit that stands right after the output's heading", () => {
    const ran = call("run_shell_command", { command: 'git commit -m "Raise it"' }, "Output: [main 9fceb02] Raise it");
    assert.equal(callsOf(ran)[0].gitActions.find(({ kind }) => kind === "commit").id, "9fceb02");
  });
});
