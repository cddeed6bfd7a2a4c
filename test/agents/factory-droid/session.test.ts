import assert from "node:assert/strict";
import path from "node:path";
import { sessionFormat } from "../../../src/agents/factory-droid/session";
import { readStep } from "../../../src/agents/reading/read-source";
import { stored } from "../../support/reading";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import * as qwen from "../qwen-code/examples";
import { call, header, message, ROOT, save, user, writeExamples } from "./examples";

function eventsOf(...records) {
  const file = save(scratch(), "one", [header("one"), ...records], 1);
  return stored(readStep(sessionFormat, { path: file }).recorded.map(({ event }) => event));
}
const callOf = (name: string, input: object, output?: string, isError?: boolean) =>
  eventsOf(...call(1, name, input, output, isError))[0];

describe("Factory Droid's sessions", () => {
  const { open } = useServices();

  it("count a subagent toward its parent, and a fork's history once", async () => {
    const home = scratch();
    writeExamples(home);
    const service = await open(home);
    assert.deepEqual(
      (await service.listSessions()).map((one) => [one.id, one.title, one.promptCount, one.toolCalls, one.tokens]),
      [
        ["fork", "Try another way", 1, 0, { input: 100, cacheRead: 900, output: 5 }],
        ["one", "A higher limit", 1, 3, { input: 200, cacheRead: 1800, output: 42 }],
      ],
    );
    const calls = (await service.transcript("one")).events.filter((event) => event.kind === "tool");
    assert.deepEqual([calls[1].spawned, calls[2].subagent], ["call_4", "call_4"]);
  });

  it("follow the settings file, which is written after the transcript", async () => {
    const home = scratch();
    const file = save(home, "one", [header("one"), user(1, "Raise the limit")]);
    const service = await open(home);
    await service.refresh();
    put(file.replace(".jsonl", ".settings.json"), JSON.stringify({ tokenUsage: { outputTokens: 9 } }));
    await service.refresh();
    assert.deepEqual((await service.listSessions())[0].tokens, { output: 9 });
  });

  it("give the tokens to no model if several answered", () => {
    const reply = (second: number, modelId: string) => message(second, "assistant", [{ text: "Yes" }], { modelId });
    assert.equal(eventsOf(reply(1, "custom:a")).at(-1).model, "a");
    assert.equal(eventsOf(reply(1, "a"), reply(2, "b")).at(-1).model, undefined);
  });

  it("have as prompts only what a person typed", () => {
    const events = eventsOf(
      user(1, "<system-reminder>Today</system-reminder>\nRaise it"),
      user(2, "Go on", { visibility: "llm_only" }),
      user(3, "Request cancelled by user"),
    );
    assert.deepEqual(
      events.map(({ kind }) => kind),
      ["context", "prompt", "context", "interruption", "usage"],
    );
  });

  it("keep their reader in a named folder, as do Qwen Code's and Claude Code's", async () => {
    const folder = scratch();
    const prompt = { type: "user", uuid: "u", sessionId: "cc", message: { role: "user", content: "Raise it" } };
    const hook = { type: "session_start", id: "hook" };
    for (const [name, records] of Object.entries({
      a: [header("fd"), user(1, "Raise it")],
      b: [qwen.user(1, "Raise it", { sessionId: "qw" })],
      c: [hook, prompt],
    })) {
      put(path.join(folder, `${name}.jsonl`), records.map((one) => `${JSON.stringify(one)}\n`).join(""));
    }
    const sessions = await (await open(scratch(), { transcriptFolders: [folder] })).listSessions();
    assert.deepEqual(Object.fromEntries(sessions.map(({ id, agent }) => [id, agent])), {
      fd: "factory-droid",
      qw: "qwen-code",
      cc: "claude-code",
    });
  });
});

describe("Factory Droid's calls", () => {
  const edit = { file_path: "a.ts", old_str: "1", new_str: "2" };

  it("have an edit's hunks, without the line that stands between them", () => {
    const diffLines = [
      { type: "removed", content: "1", lineNumber: { old: 3 } },
      { type: "added", content: "2", lineNumber: { new: 3 } },
      { type: "unchanged", content: "... 9 unchanged lines ..." },
      { type: "unchanged", content: "x", lineNumber: { old: 13, new: 13 } },
      { type: "added", content: "y", lineNumber: { new: 14 } },
    ];
    assert.deepEqual(callOf("Edit", edit, JSON.stringify({ diffLines })).files[0].change.hunks, [
      { oldStart: 3, newStart: 3, lines: ["-1", "+2"] },
      { oldStart: 13, newStart: 13, lines: [" x", "+y"] },
    ]);
  });

  it("tell failure, refusal and interruption apart, with a flag or without", () => {
    assert.equal(callOf("Edit", edit, "Error: The text to replace was not found").outcome, "failed");
    assert.equal(callOf("Edit", edit, '{"success":false}', false).outcome, "failed");
    assert.equal(callOf("Edit", edit, "Error: Tool execution cancelled by user", true).outcome, "rejected");
    assert.equal(callOf("Edit", edit, "__TOOL_RESULT_PENDING__").outcome, "unknown");
    assert.equal(callOf("Read", edit, "Error: a file's first line", false).outcome, "ok");
    assert.equal(callOf("Execute", { command: "make" }, "no\n[Process exited with code 2]").outcome, "failed");
  });

  it("fail only that file of a patch which failed", () => {
    const input = "*** Begin Patch\n*** Add File: a.ts\n+a\n*** Add File: b.ts\n+b\n*** End Patch";
    const files = [{ file_path: `${ROOT}/a.ts` }, { file_path: `${ROOT}/b.ts`, error: "Denied" }];
    const patched = callOf("ApplyPatch", { input }, JSON.stringify({ success: true, files }));
    assert.deepEqual([patched.outcome, ...patched.files.map(({ outcome }) => outcome)], ["ok", undefined, "failed"]);
  });
});
