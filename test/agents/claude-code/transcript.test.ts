import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { parseTranscript } from "../../../src/service/parse-transcript";
import { ClaudeSession } from "../../support/claude";
import { parsed } from "../../support/claude-work";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";

const start = () => new ClaudeSession();
const asked = () => start().prompt("Fix the cart");
const text = (words) => ({ type: "text", text: words });
const slash = (name, args = "") => `<command-name>${name}</command-name>\n<command-args>${args}</command-args>`;
const summary = (leafUuid) => ({ type: "summary", summary: "Cart repair", leafUuid });
const image = { type: "image", source: { media_type: "image/png", data: "AAAA" } };

describe("a Claude Code session's title", () => {
  const { serve } = useServices();
  const named = (customTitle) => ({ type: "custom-title", customTitle });
  const aiTitle = { type: "ai-title", aiTitle: "Cart totals" };
  const ownSummary = summary((asked().records[0] as { uuid: string }).uuid);

  for (const [from, session, title] of [
    ["the first line typed", start().prompt("\n  Fix  the cart\nIt is off").prompt("And tax"), "Fix the cart"],
    ["a plan's heading", start().prompt("Implement the following plan:\n\n# Split the cart\nFirst…"), "Split the cart"],
    ["what follows injected tags", start().prompt("<ide_selection>a\nb</ide_selection>Why?"), "Why?"],
    [
      "the block after an injected one",
      start().prompt([text("<ide_opened_file>a</ide_opened_file>"), text("Hi")]),
      "Hi",
    ],
    ["the person's own markup", start().prompt("<div> is misplaced"), "<div> is misplaced"],
    ["the prompt after a command", start().prompt(slash("/clear")).prompt("Add tax"), "Add tax"],
    ["the prompt after a greeting's yes", start().reply("Shall I begin?").prompt("yes").prompt("Add tax"), "Add tax"],
    ["the command that began it", start().prompt(slash("/clear")).prompt(slash("/review", "7")).read("a"), "/review 7"],
    ["the first call", start().call("Bash", { command: "npm test" }), "Bash npm test"],
    ["an image", start().prompt([image]), "Image"],
    ["a summary before its record", start().raw(ownSummary).prompt("Fix the cart"), "Cart repair"],
    ["a summary after its record", asked().raw(ownSummary), "Cart repair"],
    ["no other session's summary", asked().raw(summary("elsewhere")), "Fix the cart"],
    ["the agent's title over a summary", asked().raw(aiTitle).raw(ownSummary), "Cart totals"],
    ["the last name over all", asked().raw(named("Old")).raw(named("Mine")).raw(aiTitle), "Mine"],
    ["the prompt once the name is cleared", asked().raw(named("Old")).raw(named("")), "Fix the cart"],
  ] as const) {
    it(`comes from ${from}, with and without an index`, async () => {
      const alone = (await parsed(session)).session;
      assert.equal(alone.title, title);
      assert.deepEqual(await (await serve(session)).service.listSessions(), [alone]);
    });
  }

  it("follows the file that holds the name", async () => {
    const session = asked();
    const { home, service } = await serve(session);
    const side = path.join(session.fileIn(home).replace(/\.jsonl$/, ""), "custom-title.json");
    for (const [content, title] of [
      ['\uFEFF{"customTitle":"Mine"}', "Mine"],
      ["{torn", "Fix the cart"],
    ]) {
      await service.refresh();
      put(side, content);
      await service.refresh();
      assert.equal((await service.listSessions())[0].title, title);
    }
  });

  it("claims no image where nothing was asked or done", async () => {
    assert.equal((await parsed(start().reply("Hello"))).session.title, "Untitled session");
  });
});

describe("a Claude Code transcript", () => {
  it("gives the session's fields, and leaves out what is unknown", async () => {
    const session = start().raw({ type: "file-history-snapshot" }).prompt("Fix it").reply("Done");
    session.assistant([text("Local")], { model: "<synthetic>" });
    session.prompt("More", { gitBranch: "fix", cwd: "/elsewhere" }).prompt("End", { gitBranch: "HEAD" });
    assert.deepEqual((await parsed(session)).session, {
      id: session.id,
      agent: "claude-code",
      title: "Fix it",
      startTime: "2026-10-01T09:00:00.000Z",
      modifiedTime: "2026-10-01T09:00:04.000Z",
      isRemote: false,
      cwd: "/home/dev/app",
      branch: "fix",
      branches: ["main", "fix"],
      models: ["claude-sonnet-4-5"],
      durationMs: 4000,
      promptCount: 3,
      toolCalls: 0,
      tokens: { input: 10, cacheRead: 100, cacheWrite: 20, output: 5 },
    });
  });

  it("puts times in UTC, and takes the file's only if no record has one", async () => {
    const zoned = await parsed(start().prompt("Hi", { timestamp: "2026-10-01T11:00:00+02:00" }));
    assert.equal(zoned.session.startTime, "2026-10-01T09:00:00.000Z");
    const file = start().prompt("Hi", { timestamp: "soon" }).save(scratch());
    fs.utimesSync(file, 86_400, 86_400);
    const { session } = await parseTranscript(file);
    assert.deepEqual([session.modifiedTime, session.durationMs], ["1970-01-02T00:00:00.000Z", undefined]);
  });

  it("counts as prompts only what a person typed", async () => {
    const queued = (commandMode) => ({
      type: "attachment",
      attachment: { type: "queued_command", commandMode, prompt: "Also tax" },
    });
    const session = start()
      .prompt("Caveat", { isMeta: true })
      .record({ type: "system", subtype: "compact_boundary" })
      .prompt("So far…", { isCompactSummary: true })
      .prompt("<local-command-stdout>ok</local-command-stdout>")
      .prompt("<bash-input>ls</bash-input>")
      .prompt([text("[Request interrupted by user]")])
      .record(queued("task-notification"))
      .record(queued("prompt"));
    assert.deepEqual(
      (await parsed(session)).events.map(({ kind }) => kind),
      ["context", "compaction", "context", "context", "context", "interruption", "context", "prompt"],
    );
  });

  it("counts a response's usage once, at its fullest, and none of a subagent's total", async () => {
    const session = asked();
    for (const output of [1, 40, 2]) {
      session.assistant([text("Part")], { id: "msg_1", usage: { input_tokens: 3, output_tokens: output } });
    }
    session.prompt([{ type: "tool_result", tool_use_id: "x" }], { toolUseResult: { usage: { output_tokens: 999 } } });
    assert.deepEqual((await parsed(session)).session.tokens, { input: 3, output: 40 });
  });
});

describe("parseTranscript", () => {
  it("rejects, by name, what is no transcript", async () => {
    const folder = scratch();
    const contents = ["", "plain text\n", '{"level":"info","type":"user"}\n', "[1]", new Uint8Array([0x7b, 0, 255])];
    const files = contents.map((content, i) => put(path.join(folder, `${i}.jsonl`), content));
    for (const file of [...files, folder, path.join(folder, "missing.jsonl")]) {
      await assert.rejects(parseTranscript(file), (error: Error) => error.message.startsWith(`${file}: `));
    }
  });

  it("knows a renamed copy by the id in its records", async () => {
    const session = asked();
    assert.equal((await parseTranscript(put(path.join(scratch(), "full.txt"), session.text))).session.id, session.id);
  });
});

describe("what Claude Code writes beside the conversation", () => {
  const { open, serve } = useServices();
  const notice = "<ci-monitor-event>The check went red.</ci-monitor-event>";

  it("has no prompt in the desktop app's CI notices, sent or queued", async () => {
    const session = asked().prompt(notice, { origin: { kind: "human" } });
    session.record({ type: "attachment", attachment: { type: "queued_command", prompt: [text(notice)] } });
    assert.equal((await parseTranscript(session.save(scratch()))).session.promptCount, 1);
  });

  it("has a scheduled task's name as a command, and not its wrapper as a prompt", async () => {
    const run = '<scheduled-task name="nightly" file="/s/SKILL.md">\nThis is an automated run.\n</scheduled-task>';
    const { events } = await parseTranscript(asked().prompt(run).save(scratch()));
    assert.deepEqual(
      events.slice(1).map(({ kind, text }) => [kind, text]),
      [["command", "Scheduled task: nightly"]],
    );
  });

  it("is one session with a transcript that was set aside", async () => {
    const session = asked().reply("Done");
    const home = scratch();
    put(session.fileIn(home).replace(".jsonl", ".orphaned-1788253400000-ab12.jsonl"), session.text);
    session.records = [];
    session.prompt("And the tax").reply("Done").save(home);
    const sessions = await (await open(home)).listSessions();
    assert.deepEqual(
      sessions.map(({ id, promptCount, title }) => [id, promptCount, title]),
      [[session.id, 2, "Fix the cart"]],
    );
  });

  it("counts a reply that a side question repeats once, when it was first given", async () => {
    const reply = (requestId: string) => ({
      type: "assistant",
      requestId,
      message: { id: "msg_01b5b3f14f", content: [text("Done")], usage: { input_tokens: 7, output_tokens: 3 } },
    });
    const session = asked().record(reply("req_1"));
    const aside = new ClaudeSession({ id: "aside", branch: "later" }).wait(9000).record(reply("req_2"));
    const home = scratch();
    put(session.save(home).replace(".jsonl", "/subagents/agent-aside_question-5d1e.jsonl"), aside.text);
    const service = await open(home);
    assert.deepEqual((await service.analytics({ branch: "main" })).tokens, { input: 7, output: 3 });
    assert.deepEqual((await service.analytics({})).tokens, { input: 7, output: 3 });
  });

  it("counts the advisor's request once, under its own model", async () => {
    const advice = { type: "advisor_message", model: "claude-opus-4-7", input_tokens: 500, output_tokens: 20 };
    const own = { input_tokens: 10, output_tokens: 5 };
    const message = { id: "msg_01f15adbe2", usage: { ...own, iterations: [{ type: "message", ...own }, advice] } };
    const { service } = await serve(
      asked()
        .assistant([text("a")], message)
        .assistant([text("b")], message),
    );
    assert.deepEqual(
      (await service.slices({}, "model")).map(({ key, tokens, promptCount }) => [key, tokens, promptCount]),
      [
        ["claude-opus-4-7", { input: 500, output: 20 }, 0],
        ["claude-sonnet-4-5", { input: 10, output: 5 }, 1],
      ],
    );
  });
});
