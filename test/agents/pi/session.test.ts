import assert from "node:assert/strict";
import path from "node:path";
import { wholeFileRead } from "../../../src/agents/calls/whole-file";
import { pi } from "../../../src/agents/pi";
import { sessionFormat } from "../../../src/agents/pi/session";
import { recognise } from "../../../src/agents/recognise";
import { readSource } from "../../support/databases";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { assistant, at, call, calling, result, ROOT, saveSession, system, USAGE, user } from "./examples";

const read = (entries: object[], header = {}) =>
  readSource(sessionFormat, saveSession(scratch(), "s", entries, header));
const said = (entries: object[]) => read(entries).events.flatMap(({ kind, text }) => (text ? [[kind, text]] : []));
const changeOf = (input: object, details = {}) =>
  read(call("edit", { path: "a.ts", ...input }, "Done.", { details })).calls[0].files[0].change;

describe("Pi's sessions", () => {
  const services = useServices();

  it("are looked for where Pi's variables say", () => {
    const env = { PI_CODING_AGENT_DIR: "~/pi", PI_CODING_AGENT_SESSION_DIR: "/flat" };
    const folders = ["/h/pi/sessions", "/h/.pi/agent/sessions", "/flat"];
    assert.deepEqual(
      pi.folders({ home: "/h", env, platform: "linux" }).map(path.normalize),
      folders.map(path.normalize),
    );
  });

  it("have only what the user typed as prompts", () => {
    const skill = '<skill name="review" location="/s/SKILL.md">\nLook hard.\n</skill>';
    const file = '<file name="/a.md">\nNotes\n</file>\n';
    const entries = [
      user(`${skill}\n\nthe cache`),
      user([{ type: "text", text: `${file}Sum it up` }]),
      { type: "custom_message", content: "Plan mode is on" },
      { type: "message", message: { role: "bashExecution", command: "echo 1 > a.ts", output: "" } },
    ];
    assert.deepEqual(said(entries), [
      ["command", "/skill:review the cache"],
      ["context", skill],
      ["prompt", "Sum it up"],
      ["context", file],
      ["context", "Plan mode is on"],
      ["context", "!echo 1 > a.ts"],
    ]);
  });

  it("give an edit's texts in each form that Pi takes", () => {
    const pair = { oldText: "a", newText: "b" };
    for (const input of [pair, { edits: pair }, { edits: [pair] }, { edits: JSON.stringify([pair]) }]) {
      assert.deepEqual(changeOf(input).replacements, [{ ...pair, all: false }]);
    }
    assert.deepEqual(changeOf({ edits: "[{" }).replacements, []);
  });

  it("take whole lines from the shown diff where there is no patch", () => {
    const diff = "    ...\n  9 keep\n-10 \tx = 1\n+10 \tx = 2\n 11 \n    ...\n+40 7 up";
    assert.deepEqual(changeOf({ oldText: "1", newText: "2" }, { diff }).hunks, [
      { lines: [" keep", "-\tx = 1", "+\tx = 2", " "] },
      { lines: ["+7 up"] },
    ]);
  });

  it("do not replay in order edits that Pi made at once", () => {
    const edits = [
      { oldText: "a", newText: "b" },
      { oldText: "b", newText: "c" },
    ];
    assert.deepEqual(changeOf({ edits }, { patch: "@@ -1,2 +1,2 @@\n-a\n-b\n+b\n+c\n" }), {
      kind: "update",
      hunks: [{ oldStart: 1, newStart: 1, lines: ["-a", "-b", "+b", "+c"] }],
    });
  });

  it("tell a failure from a refusal, and from what is not known", () => {
    const write = { path: "a.ts", content: "a\n" };
    const { calls, events } = read([
      ...call("write", write, "EACCES", { isError: true }),
      ...call("write", write, "Blocked by user", { isError: true }),
      ...call("write", write, "Operation aborted", { isError: true }),
      ...call("write", write, "Done.", { isError: undefined }),
      calling("write", write, { stopReason: "aborted" }),
      calling("write", write, { stopReason: "error", errorMessage: "Overloaded" }),
      calling("write", write),
    ]);
    const outcomes = calls.map(({ outcome }) => outcome);
    assert.deepEqual(outcomes, ["failed", "rejected", "unknown", "unknown", "rejected", "failed", "unknown"]);
    assert.deepEqual(
      events.flatMap(({ kind, text }) => (text ? kind : [])),
      ["interruption", "error"],
    );
  });

  it("place a path by the folder that the session was in, and by the home folder", () => {
    const reads = (file: string) => call("read", { path: file });
    const { calls, meta } = read([...reads("a"), ...reads("~/b"), system("/srv/app"), ...reads("c"), ...reads("~/d")]);
    assert.deepEqual(
      calls.map(({ target }) => target),
      [`${ROOT}/a`, "/home/dev/b", "/srv/app/c", "~/d"],
    );
    assert.deepEqual([meta.cwd, meta.resumeCwd], [ROOT, "/srv/app"]);
  });

  it("keep an abandoned branch's edits, and mark where the next begins", () => {
    const { events } = read([user("One"), ...call("write", { path: "a" }), { ...user("Two"), parentId: null }]);
    assert.deepEqual(
      events.map(({ kind }) => kind),
      ["prompt", "tool", "usage", "rewind", "prompt"],
    );
  });

  it("count every usage once, and take no zero for a cost", () => {
    const { events } = read([
      assistant([], { responseModel: "routed", usage: { ...USAGE, cacheWrite1h: 4 } }),
      assistant([], { usage: { ...USAGE, cost: { total: 0 } } }),
      assistant([], { usage: { input: 0, output: 0, cost: { total: 0 } } }),
      { type: "usage", kind: "cache_warm", model: "warm", usage: USAGE },
      { type: "compaction", summary: "So far", usage: USAGE },
      result("Done.", { usage: USAGE }),
    ]);
    const usages = events.filter(({ kind }) => kind === "usage");
    assert.deepEqual(
      usages.map(({ model, output, cacheWriteHour, costUsd }) => [model, output, cacheWriteHour, costUsd]),
      [
        ["routed", 40, 4, 0.25],
        ["gpt-5.5", 40, undefined, undefined],
        ["warm", 40, undefined, 0.25],
        [undefined, 40, undefined, 0.25],
        [undefined, 40, undefined, 0.25],
      ],
    );
  });

  it("give each of several subagents its own folder and tokens", () => {
    const messages = call("write", { path: "a.ts", content: "a\n" }).map(({ message }) => message);
    const more = { usage: USAGE, details: { results: [{ messages }, { messages }] } };
    const { calls, events } = read(call("subagent", { tasks: [{}, { cwd: "lib" }] }, "Done.", more));
    const [started, first, second] = calls;
    assert.deepEqual([first.target, second.target], [`${ROOT}/a.ts`, `${ROOT}/lib/a.ts`]);
    assert.equal(started.spawned, first.subagent);
    assert.notEqual(first.subagent, second.subagent);
    assert.equal(events.filter(({ kind }) => kind === "usage").length, 3);
  });

  it("take no time from before a subagent's start", () => {
    const reply = { ...assistant([], { usage: { output: "40" } }).message, timestamp: 5000 };
    const { events, meta } = read(call("subagent", {}, "Done.", { details: { results: [{ messages: [reply] }] } }));
    assert.deepEqual([events.at(-1).output, events.at(-1).timestamp, meta.startTime], [40, at(2), at(0)]);
  });

  it("list the calls that a script made, and say if some are missing", () => {
    const nested = ["ok", "error", "unfinished"].map((status) => ({ name: "write", arguments: { path: "a" }, status }));
    const { calls, stats } = read(call("codemode", {}, "Done.", { nestedCalls: { calls: nested, complete: false } }));
    assert.deepEqual(
      calls.slice(1).map(({ target, outcome }) => [target, outcome]),
      ["ok", "failed", "unknown"].map((outcome) => [`${ROOT}/a`, outcome]),
    );
    assert.equal(stats.warnings.length, 1);
  });

  it("take a read for the whole file only if nothing was left out", () => {
    const wholeIn = (text: string) => wholeFileRead(pi, read(call("read", { path: "a" }, text)).calls[0]);
    assert.equal(wholeIn("a\n"), "a\n");
    assert.equal(wholeIn("a\n\n[Showing lines 1-2000 of 2400. Use offset=2001 to continue.]"), undefined);
    assert.equal(wholeIn("[Line 1 is 80KB, exceeds 50KB limit. Use bash]"), undefined);
  });

  for (const [version, field, fields] of [
    [3, "parentSession", {}],
    [undefined, "branchedFrom", { id: undefined, parentId: undefined }],
  ] as const) {
    it(`count what a fork copied once, in version ${version ?? 1}`, async () => {
      const home = scratch();
      const timed = (entry, i: number) => ({
        ...entry,
        ...fields,
        message: { ...entry.message, timestamp: Date.parse(at(i + 1)) },
      });
      const copied = [user("Start"), ...call("write", { path: "a.ts", content: "a\n" })];
      const parent = saveSession(home, "z_parent", copied.map(timed), { version });
      saveSession(home, "fork", [...copied, user("Go on"), assistant([])].map(timed), { version, [field]: parent });
      const service = await services.open(home);
      const counts = async (id: string) => {
        const { promptCount, toolCalls, tokens } = await service.requireSession(id);
        return [promptCount, toolCalls, tokens?.output];
      };
      assert.deepEqual(await counts("z_parent"), [1, 1, 40]);
      assert.deepEqual(await counts("fork"), [1, 0, 40]);
    });
  }

  it("say what they do not know", () => {
    const { stats } = read([{ type: "novel" }, { type: "message", message: { role: "oracle" } }], { version: 4 });
    assert.deepEqual(stats.unknownTypes, { novel: 1, oracle: 1 });
    assert.match(stats.unread[0], /version is 4/);
  });

  it("are not confused with the events that Pi prints", () => {
    const printed = '{"type":"session","version":3,"id":"s","cwd":"/a"}\n{"type":"agent_start"}\n';
    assert.equal(recognise(put(path.join(scratch(), "out.jsonl"), printed)), undefined);
  });

  it("are put where Pi looks for a folder's sessions", () => {
    assert.equal(pi.nameForResuming?.("--a--/t_s.jsonl", "/home/me/my.app", ""), "--home-me-my.app--/t_s.jsonl");
    assert.equal(pi.nameForResuming?.("t_s.jsonl", "C:\\src\\app", ""), "--C--src-app--/t_s.jsonl");
  });
});
