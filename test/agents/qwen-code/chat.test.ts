import assert from "node:assert/strict";
import { qwenCode } from "../../../src/agents/qwen-code";
import { chatFormat } from "../../../src/agents/qwen-code/chat";
import { readStep } from "../../../src/agents/reading/read-source";
import { stored } from "../../support/reading";
import { scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { call, record, ROOT, save, system, USAGE, user, writeExamples } from "./examples";

const eventsOf = (...records) =>
  stored(readStep(chatFormat, { path: save(scratch(), records) }).recorded.map(({ event }) => event));
const callOf = (name: string, args: object, response?: object, result?: object) =>
  eventsOf(...call(1, name, args, response, result))[0];

describe("Qwen Code's sessions", () => {
  const { open } = useServices();

  it("count a subagent toward its parent, with its own model, and a fork's history once", async () => {
    const home = scratch();
    writeExamples(home);
    const sessions = await (await open(home)).listSessions();
    assert.deepEqual(
      sessions.map((one) => [one.id, one.promptCount, one.toolCalls, one.tokens, one.models]),
      [
        ["fork", 1, 0, undefined, undefined],
        ["one", 1, 3, { input: 1200, cacheRead: 1800, output: 150 }, ["qwen3-coder-plus", "qwen3-coder-flash"]],
      ],
    );
  });

  it("have as prompts only what a person typed", () => {
    const events = eventsOf(
      user(1, "Fix @a.ts\n--- Content from referenced files ---\nx"),
      user(2, "[The user says] Stop", { subtype: "mid_turn_user_message", systemPayload: { displayText: "Stop" } }),
      user(3, "A task ended", { subtype: "notification" }),
      user(4, "Go on", { provenance: "goal_runtime" }),
      user(5, "<system-reminder>Plan mode</system-reminder>"),
    );
    assert.deepEqual(
      events.flatMap(({ kind, text }) => (kind === "prompt" ? text : [])),
      ["Fix @a.ts", "Stop"],
    );
  });

  it("count thoughts and a streamed reply once, and the memory's helper too", () => {
    const reply = (second: number, usageMetadata: object) => record(second, "assistant", [], { usageMetadata });
    const request = (second: number, subagent_name?: string) =>
      system(second, "ui_telemetry", {
        uiEvent: { "event.name": "qwen-code.api_response", subagent_name, output_token_count: 7 },
      });
    const events = eventsOf(
      reply(1, USAGE),
      reply(2, USAGE),
      reply(3, { ...USAGE, totalTokenCount: 1060 }),
      request(4),
      request(5, "general-purpose"),
      request(6, "managed-auto-memory-extractor"),
    );
    assert.deepEqual(
      events.map(({ output }) => output),
      [50, 60, 7],
    );
  });

  it("go on from another machine only in a folder of the same name", () => {
    const nameIn = (cwd: string) => qwenCode.nameForResuming("-work-app/chats/one.jsonl", cwd, "");
    assert.deepEqual([nameIn(ROOT), nameIn("/src/app")], ["-work-app/chats/one.jsonl", undefined]);
  });
});

describe("Qwen Code's calls", () => {
  const edit = { file_path: "a.ts", old_string: "1", new_string: "2", replace_all: true };

  it("take nothing from a text or a diff that was cut", () => {
    const cut = {
      truncatedForSession: true,
      originalContent: "a…z",
      originalContentTruncated: true,
      newContent: "b…z",
      newContentTruncated: true,
      fileDiff: "@@ -1 +1 @@\n-1;\n+2;\n",
    };
    const changeIf = (fileDiffTruncated: boolean) =>
      callOf("edit", edit, undefined, { resultDisplay: { ...cut, fileDiffTruncated } }).files[0].change;
    const asked = { kind: "update", replacements: [{ oldText: "1", newText: "2", all: true }] };
    assert.deepEqual(changeIf(true), asked);
    assert.deepEqual(changeIf(false), { ...asked, hunks: [{ oldStart: 1, newStart: 1, lines: ["-1;", "+2;"] }] });
  });

  it("tell failure, refusal and interruption apart, with a status or without", () => {
    const outcomeOf = (error: string, result?: object) => callOf("edit", edit, { error }, result).outcome;
    assert.equal(outcomeOf("Failed to edit"), "failed");
    assert.equal(outcomeOf("[Operation Cancelled] Reason: User did not allow tool call"), "rejected");
    assert.equal(outcomeOf("No", { status: "error", errorType: "execution_denied" }), "rejected");
    assert.equal(outcomeOf("Aborted", { status: "cancelled" }), "unknown");
  });

  it("have what a command printed, so that a commit on its first line is found", () => {
    const command = 'git commit -m "Raise it"';
    const ending = (code: number) => `Error: (none)\nExit Code: ${code}\nSignal: (none)\nProcess Group PGID: 7`;
    const ran = (printed: string, code: number) =>
      callOf(
        "run_shell_command",
        { command },
        { output: `Command: ${command}\nDirectory: (root)\nOutput: ${printed}\n${ending(code)}` },
      );
    assert.equal(ran("[main 9fceb02] Raise it", 0).gitActions.find(({ kind }) => kind === "commit").id, "9fceb02");
    const { outcome, output } = ran("(empty)", 1);
    assert.deepEqual([outcome, output], ["failed", "Exit Code: 1"]);
  });

  it("go by the tool that `tool_call` names", () => {
    const { name, files } = callOf("tool_call", { name: "edit", arguments: edit });
    assert.deepEqual([name, files[0].path], ["edit", `${ROOT}/a.ts`]);
  });

  it("give a file's text only from a read that shows all of it", () => {
    const read = callOf("read_file", { file_path: "a.ts" });
    const outputs = ["a\n", "Showing lines 1-9 of 90 total lines.", "[File a.ts unchanged since last read]"];
    assert.deepEqual(
      outputs.map((output) => qwenCode.wholeFileIn(read, output)),
      ["a\n", undefined, undefined],
    );
  });
});
