import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { parseTranscript } from "../../src/service/parse-transcript";
import * as pi from "../agents/pi/examples";
import { ClaudeSession, uuid } from "../support/claude";
import { below, checkpointId, ENTIRE_BRANCH, entireIn, filesOfCopy } from "../support/entire";
import { gitStandIn, itWithShell } from "../support/git";
import { code } from "../support/project";
import { put, scratch } from "../support/scratch";
import { idsOf, setEnvironment, useServices } from "../support/service";
import { stageShop } from "../support/shop";
import { bareRepository, computerOf, teamRepository } from "../support/team";

const ELSEWHERE = "/Users/ann/code/app";

/** A copy of a session with these prompts. A longer one begins as a shorter one does. */
function copyOf(id: string, ...prompts: string[]) {
  const session = new ClaudeSession({ id, cwd: ELSEWHERE });
  for (const prompt of prompts) session.prompt(prompt);
  return { id, text: session.text };
}

const linesOf = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

describe("Entire's checkpoints", function () {
  this.timeout(60_000);
  const { open } = useServices();
  const saved = { ...process.env };
  afterEach(() => setEnvironment(saved));

  function team(remote = teamRepository()) {
    /** Me, in a fresh clone. */
    async function clone(cloneOptions: string[] = [], options = {}) {
      const me = computerOf("Me", remote, ...cloneOptions);
      const fetch = () =>
        me.git("fetch", "-q", "origin", "+refs/heads/*:refs/remotes/origin/*", "+refs/entire/*:refs/entire/*");
      fetch();
      setEnvironment(me.env);
      const service = await open(me.home, { runGit: true, workspace: [me.root], store: me.store, ...options });
      const sessions = () => service.listSessions({ workspace: [me.root] });
      const prompts = async (id: string) =>
        (await service.transcript(id)).events.flatMap((event) => (event.kind === "prompt" ? event.text : []));
      /** By session, its author and its prompts. */
      async function seen() {
        await service.refresh();
        const found = {};
        for (const { id, author } of await sessions()) found[id] = [author?.name, ...(await prompts(id))];
        return found;
      }
      /** The session of each line, or ".". */
      async function blamed(name: string, text: string) {
        const { ranges } = await service.blame(put(path.join(me.root, name), text));
        const at = (line: number) => ranges.find(({ start, end }) => start <= line && line <= end)?.sessionId ?? ".";
        return text
          .trimEnd()
          .split("\n")
          .map((_, line) => at(line + 1))
          .join(" ");
      }
      return { ...me, service, fetch, sessions, seen, blamed };
    }
    return { remote, clone, ...entireIn(remote) };
  }

  it("gives each session once, by its longest copy, with the person who added it", async () => {
    const { onBranch, inRef, clone } = team();
    onBranch("Ann", [copyOf("a", "one", "two"), copyOf("b", "other")]);
    onBranch("Ann", [copyOf("a", "uno")]);
    onBranch("Ann", [{ id: "a" }]);
    inRef("Bob", [copyOf("c", "third")], "01K2ZQ7M9R4T6V8X0B3D5F7H9J");
    const me = await clone();
    assert.deepEqual(await me.seen(), { a: ["Ann", "one", "two"], b: ["Ann", "other"], c: ["Bob", "third"] });
    assert.ok((await me.sessions()).every(({ isColleagues }) => isColleagues));
    const { warnings, archive } = await me.service.doctor();
    assert.deepEqual([warnings, archive?.transcripts], [[], 0]);
  });

  it("keeps the author when another person rewrites the checkpoint, or moves it to a ref", async () => {
    const { onBranch, inRef, clone } = team();
    const id = onBranch("Ann", [copyOf("a", "one")]);
    onBranch("Bob", [copyOf("a", "one", "on the branch, at length")], { id });
    const me = await clone();
    assert.deepEqual(await me.seen(), { a: ["Ann", "one", "on the branch, at length"] });
    inRef("Bob", [copyOf("a", "one", "in the ref")], id);
    me.fetch();
    assert.deepEqual(await me.seen(), { a: ["Ann", "one", "in the ref"] });
  });

  it("takes the union of the branches, reads the earliest layout, and skips snapshots and v2", async () => {
    const { remote, onBranch, clone } = team();
    const early = uuid("early");
    onBranch("Ann", [copyOf("remote", "one")]);
    onBranch("Ann", [copyOf("local", "one")], { ref: "refs/heads/unpushed" });
    const files = filesOfCopy({ ...copyOf(early, "one"), id: `2026-01-05-${early}` });
    onBranch("Unknown", [], { ref: "refs/heads/entire/sessions", files });
    for (const ref of [
      "heads/entire/abc1234-def567",
      "entire/checkpoints/v2/main",
      "entire/checkpoints/v2/full/current",
    ]) {
      onBranch("Ann", [copyOf("skipped", "one")], { ref: `refs/${ref}` });
    }
    const me = await clone();
    me.git("update-ref", ENTIRE_BRANCH, remote.git("rev-parse", "unpushed"));
    assert.deepEqual(await me.seen(), { remote: ["Ann", "one"], local: ["Ann", "one"], [early]: [undefined, "one"] });
    assert.equal((await me.service.requireSession(early))?.isColleagues, true);
    assert.deepEqual((await me.service.doctor()).warnings, []);
  });

  it("joins the chunks of a log and of a document", async () => {
    const { onBranch, clone } = team();
    const [first = "", second = ""] = copyOf("log", "one", "two").text.split("\n");
    const chunk = (content: string) =>
      JSON.stringify({
        messages: [
          { id: content, type: "user", content },
          { id: `${content}!`, type: "gemini", content: "ok" },
        ],
      });
    onBranch("Ann", [
      { id: "log", text: first, files: { "full.jsonl.001": second } },
      { id: "document", text: chunk("one"), files: { "full.jsonl.001": chunk("two") } },
    ]);
    assert.deepEqual(await (await clone()).seen(), { log: ["Ann", "one", "two"], document: ["Ann", "one", "two"] });
  });

  it("gives a subagent's work to its session", async () => {
    const { onBranch, clone } = team();
    const subagent = (id: string, name: string) => {
      const { records } = new ClaudeSession({ id, cwd: ELSEWHERE }).write(`${name}.js`, code(name));
      const text = linesOf(...records.map((record) => ({ ...record, isSidechain: true, agentId: name })));
      return { [`tasks/toolu_1/agent-${name}.jsonl`]: text };
    };
    onBranch("Ann", [copyOf("a", "one")], { files: subagent("a", "alone") });
    onBranch("Ann", [copyOf("a", "one"), copyOf("b", "two")], { files: subagent("b", "shared") });
    const me = await clone();
    assert.deepEqual(Object.keys(await me.seen()).sort(), ["a", "b"]);
    assert.deepEqual(
      [await me.blamed("alone.js", code("alone")), await me.blamed("shared.js", code("shared"))],
      ["a", "b"],
    );
  });

  for (const [where, cwd, file] of [
    ["in a subfolder", "/home/ann/x/src", "/home/ann/x/src/new.js"],
    ["above the repository", "/home/ann", "/home/ann/x/src/new.js"],
    ["on Windows", "C:\\Users\\Ann\\x", "c:\\users\\ann\\x\\src\\new.js"],
  ] as const) {
    it(`finds the root of a session that ran ${where}`, async () => {
      const { onBranch, clone } = team();
      const { text } = new ClaudeSession({ id: "s", cwd }).prompt("Go").write(file, code("added"));
      onBranch("Ann", [{ id: "s", text, metadata: { files_touched: ["src/new.js"] } }]);
      const me = await clone();
      assert.equal(await me.blamed("src/new.js", code("added")), "s");
      assert.equal(await me.blamed("new.js", code("added")), ".");
      assert.equal((await me.sessions()).length, 1);
    });
  }

  it("lets the mask stand for any text within a line", async () => {
    const { onBranch, clone } = team();
    const file = (key: string, other: string) => `${code("one")}key = "${key}";\n${code("two")}${other}\n`;
    const { text } = new ClaudeSession({ id: "s", cwd: ELSEWHERE }).write("b.js", file("REDACTED", "REDACTED"));
    onBranch("Ann", [{ id: "s", text }]);
    assert.equal(await (await clone()).blamed("b.js", file("x7Gq", "byHand();")), "s s s .");
  });

  it("reads Cursor's lines, which have no folder or time, and OpenCode's export", async () => {
    const { onBranch, clone } = team();
    const write = { type: "tool_use", name: "Write", input: { path: "/w/x/src/c.js", contents: code("cursor") } };
    const cursor = linesOf(
      { role: "user", message: { content: [{ type: "text", text: "<user_query>one</user_query>" }] } },
      { role: "assistant", message: { content: [write] } },
    );
    const time = { created: Date.parse("2026-10-01T09:00:00Z") };
    const state = { status: "completed", input: { filePath: "/w/y/o.js", content: code("opencode") }, output: "" };
    const messages = [
      { info: { id: "msg_1", role: "user", time }, parts: [{ type: "text", text: "two" }] },
      { info: { id: "msg_2", role: "assistant", time }, parts: [{ type: "tool", tool: "write", callID: "1", state }] },
    ];
    const opencode = JSON.stringify({ info: { id: "ses_1", directory: "/w/y", time }, messages }, undefined, 2);
    onBranch("Ann", [
      { id: "c", text: cursor, metadata: { agent: "Claude Code", model: "composer-1", files_touched: ["src/c.js"] } },
      { id: "ses_1", text: opencode, metadata: { files_touched: null } },
      { id: "talk", text: cursor.split("\n")[0] },
    ]);
    const me = await clone();
    assert.deepEqual(await me.seen(), { c: ["Ann", "one"], ses_1: ["Ann", "two"], talk: ["Ann", "one"] });
    const { agent, models } = (await me.service.requireSession("c")) ?? {};
    assert.deepEqual([agent, models], ["cursor", ["composer-1"]]);
    assert.deepEqual(
      [await me.blamed("src/c.js", code("cursor")), await me.blamed("o.js", code("opencode"))],
      ["c", "ses_1"],
    );
  });

  it("gives a clone the same blame as the machine on which four real agents ran", async () => {
    const shop = stageShop();
    const local = await open(shop.home, { runGit: true, workspace: [shop.folder] });
    const remote = bareRepository();
    shop.git(["push", "-q", remote.folder, "HEAD:refs/heads/main"]);
    const { onBranch, clone } = team(remote);
    const names = fs.readdirSync(shop.home, { recursive: true, encoding: "utf8" });
    const transcripts = names.map((name) => name.replaceAll("\\", "/")).filter((name) => /-.*\.jsonl$/.test(name));
    const textOf = (name: string) =>
      fs.readFileSync(path.join(shop.home, name), "utf8").replaceAll(shop.home.replaceAll("\\", "/"), "/home/dev");
    const isInParentsFolder = (name: string) => /\/(?:subagents|chats\/[^/]+)\//.test(name);
    // Each subagent of Codex's has a checkpoint of its own.
    for (const [at, name] of transcripts.filter((one) => !isInParentsFolder(one)).entries()) {
      const { id } = (await parseTranscript(path.join(shop.home, name))).session;
      const subagents = transcripts.filter((one) => isInParentsFolder(one) && one.includes(id));
      const files = Object.fromEntries(subagents.map((one) => [`tasks/t/agent-${at}.jsonl`, textOf(one)]));
      onBranch("Ann", [{ id: /^\.codex.*(.{36})\.jsonl$/.exec(name)?.[1] ?? id, text: textOf(name) }], { files });
    }
    const me = await clone();
    assert.deepEqual(idsOf(await me.sessions()).sort(), idsOf(await local.listSessions()).sort());
    for (const name of shop.git(["ls-files", "-z"]).split("\0").filter(Boolean)) {
      const rangesOf = async (service: typeof local, root: string) =>
        (await service.blame(path.join(root, name))).ranges.map(
          ({ start, end, sessionId }) => `${name} ${start}-${end} ${sessionId}`,
        );
      assert.deepEqual(await rangesOf(me.service, me.root), await rangesOf(local, shop.folder));
    }
  });

  it("reads the compact transcript of an agent that has no reader, unless it lacks the session's start", async () => {
    const { onBranch, clone } = team();
    const line = { v: 1, agent: "acme", ts: "2026-10-01T09:00:00Z" };
    const write = (name: string, status: string) => ({
      type: "tool_use",
      name: "Write",
      input: { path: `${name}.js`, content: code(name) },
      result: { output: "", status },
    });
    const compact = linesOf(
      { ...line, type: "user", content: [{ text: "one" }] },
      { ...line, type: "assistant", content: [write("made", "success"), write("failed", "error")] },
    );
    const text = linesOf({ type: "start", cwd: "/w/x/src" });
    const copy = { text, files: { "transcript.jsonl": compact } };
    onBranch("Ann", [
      { ...copy, id: "whole", metadata: { agent: "Acme", files_touched: ["src/made.js"] } },
      { ...copy, id: "part", metadata: { agent: "Acme", checkpoint_transcript_start: 5 } },
      { ...copy, ...copyOf("native", "own"), metadata: { agent: "Agent" } },
    ]);
    const me = await clone();
    assert.deepEqual(await me.seen(), { whole: ["Ann", "one"], native: ["Ann", "own"] });
    assert.equal((await me.service.requireSession("whole")).agent, "acme");
    assert.equal(await me.blamed("src/made.js", code("made")), "whole");
    assert.equal(await me.blamed("src/failed.js", code("failed")), ".");
  });

  it("reads Pi's own transcript, with its tokens", async () => {
    const { onBranch, clone } = team();
    const entries = [pi.user("one"), ...pi.call("write", { path: "src/made.js", content: code("made") })];
    const text = fs.readFileSync(pi.saveSession(scratch(), "by-pi", entries, { cwd: "/w/x" }), "utf8");
    onBranch("Ann", [{ id: "by-pi", text, metadata: { agent: "Pi", files_touched: ["src/made.js"] } }]);
    const me = await clone();
    const { agent, tokens } = await me.service.requireSession("by-pi");
    assert.deepEqual([agent, tokens?.output], ["pi", 40]);
    assert.equal(await me.blamed("src/made.js", code("made")), "by-pi");
  });

  it("counts my own session once, and never lets another's copy replace it", async () => {
    const { onBranch, clone } = team();
    onBranch("Me", [copyOf("back", "masked"), copyOf("only-in-git", "mine")]);
    onBranch("Mallory", [copyOf("taken", "forged", "longer")]);
    onBranch("Unknown", [copyOf("only-in-git", "forged", "longer")]);
    const me = await clone();
    for (const id of ["back", "taken"]) me.session(id, "mine");
    assert.deepEqual(await me.seen(), {
      back: [undefined, "mine"],
      taken: [undefined, "mine"],
      "only-in-git": ["Me", "mine"],
    });
    assert.ok((await me.sessions()).every(({ isColleagues }) => !isColleagues));
  });

  it("hides a colleague's session that was forgotten, also when more of it comes", async () => {
    const { onBranch, clone } = team();
    onBranch("Ann", [copyOf("a", "one"), copyOf("b", "two")]);
    const me = await clone();
    await me.service.forget(["a"]);
    onBranch("Ann", [copyOf("a", "one", "more")]);
    me.fetch();
    assert.deepEqual(await me.seen(), { b: ["Ann", "two"] });
  });

  it("skips by name what is odd, huge or deep, and reads the rest", async () => {
    const { remote, onBranch, clone } = team();
    onBranch("Ann", [copyOf("good", "one"), { ...copyOf("renamed", "one"), text: copyOf("--flag; rm", "two").text }]);
    const odd = onBranch("Mallory", [
      copyOf("../../up", "one"),
      { id: "huge", metadata: { padding: "x".repeat(5 * 2 ** 20) } },
      { id: "deep", files: { "metadata.json": "[".repeat(2 ** 21) } },
    ]);
    const wide = checkpointId("wide");
    const folders = Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`${at}/metadata.json`, "{}"]));
    const tree = { ...below(`${wide.slice(0, 2)}/${wide.slice(2)}/`, folders), "ab/not-an-id/0/full.jsonl": "" };
    remote.write(ENTIRE_BRANCH, tree, { isOnTop: true });
    remote.write("refs/entire/checkpoints/xx/odd", { a: "" });
    const me = await clone();
    assert.deepEqual(await me.seen(), { good: ["Ann", "one"], renamed: ["Ann", "two"] });
    const warnings = (await me.service.doctor()).warnings.join("\n");
    const names = [0, 1, 2].map((at) => `${odd.slice(2)}/${at}`);
    for (const name of [...names, wide.slice(2), "ab/not-an-id", "xx/odd"]) assert.ok(warnings.includes(name), name);
  });

  it("says what a partial clone lacks, and reads it once it is there", async () => {
    const { remote, onBranch, clone } = team();
    remote.git("config", "uploadpack.allowFilter", "true");
    onBranch("Ann", [copyOf("small", "one"), copyOf("large", "x".repeat(5000)), { id: "bare" }]);
    const me = await clone(["--filter=blob:limit=2k"]);
    assert.deepEqual(Object.keys(await me.seen()), ["small"]);
    assert.match(
      JSON.stringify(await me.service.doctor()),
      /partial clone.*1\/full\.jsonl.*no transcript for session bare/,
    );
    assert.deepEqual((await me.service.doctor()).warnings, []);
    me.git("grep", "-c", "x", "origin/entire/checkpoints/v1");
    assert.deepEqual(Object.keys(await me.seen()).sort(), ["large", "small"]);
  });

  it("names nobody for what a shallow clone's first commit seems to add", async () => {
    const { onBranch, clone } = team();
    onBranch("Ann", [copyOf("a", "one")]);
    onBranch("Me", [copyOf("b", "two")]);
    const me = await clone(["--depth=1", "--no-single-branch"]);
    assert.deepEqual((await me.seen()).a, [undefined, "one"]);
    me.git("fetch", "-q", "--unshallow");
    assert.deepEqual(await me.seen(), { a: ["Ann", "one"], b: ["Me", "two"] });
  });

  itWithShell("reads only the objects of a new checkpoint, and starts no git while nothing changes", async () => {
    const { onBranch, clone } = team();
    const old = onBranch("Ann", [copyOf("a", "one")]);
    const asked = put(path.join(scratch(), "asked"), "");
    const git = await gitStandIn(`case "$*" in *--batch*) tee -a "${asked}" | git "$@"; exit;; esac`);
    const me = await clone([], { gitPath: git.path });
    await me.sessions();
    onBranch("Ann", [copyOf("b", "two")]);
    me.fetch();
    put(asked, "");
    assert.equal((await me.service.refresh()).filesRead, 1);
    const folder = `origin/entire/checkpoints/v1:${old.slice(0, 2)}/${old.slice(2)}`;
    const ids = me.git("rev-parse", folder, `${folder}/0/metadata.json`, `${folder}/0/full.jsonl`).split("\n");
    const read = fs.readFileSync(asked, "utf8");
    assert.ok(read !== "" && !ids.some((id) => read.includes(id)));
    await me.sessions();
    const calls = git.calls().length;
    await me.sessions();
    assert.equal(git.calls().length, calls);
  });
});
