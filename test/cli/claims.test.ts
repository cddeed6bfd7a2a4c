import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf, keyOf, noteOf, noteText, recordOf, setNotes } from "../support/git-ai";
import { code, projectIn } from "../support/project";
import { createHistory } from "./history";

const KNOWN = "aaaaaaaa-1111-4222-8333-444444444444";
const AMP = "T-bbbbbbbb-1111-4222-8333-444444444444";
const AMP_TRAILER = `Amp-Thread-ID: https://ampcode.com/threads/${AMP}`;

describe("lines that only git's notes and trailers speak of", () => {
  let cli, project;
  beforeEach(() => {
    cli = createHistory();
    project = projectIn(cli.home, cli.repository, cli.env);
  });
  const notes = (byPath, ref?) => setNotes(cli.repository, cli.env, byPath, ref);
  const blame = (...args) => cli.json(["blame", ...args])[0];
  const writers = ({ ranges }) => ranges.map(({ start, end, sessionId, agent }) => [start, end, sessionId, agent]);
  function commit(files, ...trailers) {
    project.write(files);
    project.git("add", "-A");
    project.gitOn("2026-11-01", "commit", "-qm", "Change", "-m", trailers.join("\n"));
    return project.git("rev-parse", "HEAD");
  }

  it("follow a note's lines through later commits, a rename and changes that are not committed", () => {
    const first = commit({ 'é "a".js': code("a", "b", "c", "d") });
    notes({ [first]: noteOf('"é "a".js"', "2-3", "claude", "far") });
    project.git("mv", 'é "a".js', "b.js");
    commit({ "b.js": code("top", "a", "b", "c", "d") });
    project.write({ "b.js": code("mine", "top", "a", "b", "changed", "d") });
    const { ranges, sessions, claims } = blame("b.js");
    const [{ timestamp, ...range }] = ranges;
    assert.deepEqual([ranges.length, sessions, claims, typeof timestamp], [1, [], undefined, "string"]);
    assert.deepEqual(range, {
      ...{ start: 4, end: 4, sessionId: "far", agent: "claude-code", model: "model-1" },
      ...{ source: "git-ai", commit: first, author: "Ada <ada@example.com>" },
    });
    assert.deepEqual(writers(blame("b.js", "--revision", "HEAD")), [[3, 4, "far", "claude-code"]]);
    assert.deepEqual(blame("b.js", "-L", "1,3").ranges, []);
    assert.match(cli.text(["blame", "b.js"]), /^far \(Claude Code git-ai's note +4\) /m);
  });

  it("read every fan-out and fetched notes, packed too, and let the local note win", () => {
    const [a, b, c] = [["a"], ["a", "b"], ["a", "b", "c"]].map((names) => commit({ "a.js": code(...names) }));
    notes({ [`${a.slice(0, 2)}/${a.slice(2)}`]: noteOf("a.js", "1", "codex", "local") });
    const fetched = {
      [a]: noteOf("a.js", "1", "codex", "loses"),
      [b]: noteOf("a.js", "2", "gemini", "flat"),
      [`${c.slice(0, 2)}/${c.slice(2, 4)}/${c.slice(4)}`]: noteOf("a.js", "1-99999999999", "amp", "deep"),
    };
    notes(fetched, "refs/notes/ai-remote/origin");
    project.git("pack-refs", "--all");
    assert.deepEqual(writers(blame("a.js")), [
      [1, 1, "local", "codex"],
      [2, 2, "flat", "gemini-cli"],
      [3, 3, "deep", "amp"],
    ]);
  });

  it("read every kind of key, also without its record, and leave a person's lines alone", () => {
    project.session(KNOWN, (s) => s.reply("Done by a script"));
    const other = commit({ "other.js": code("x") });
    const head = commit({ "a.js": code("a", "b", "c", "d", "e", "f", "g", "h") }, AMP_TRAILER);
    const old = hashOf("cursor", "old").slice(0, 16);
    const entries = [
      old,
      "ai_agent",
      keyOf("codex", "elsewhere"),
      keyOf("claude", KNOWN),
      keyOf("pi", "lost"),
      "h_77d0e4a1b9c352",
      "word",
    ];
    const prompts = { [old]: recordOf("cursor", "old"), ai_agent: recordOf("devin", "worded") };
    notes({
      [other]: noteOf("other.js", "1", "codex", "elsewhere"),
      [head]: noteText(["a.js", ...entries.map((key, at) => `  ${key} ${at + 1}`)].join("\n"), { prompts }),
    });
    const answer = blame("a.js");
    assert.deepEqual(writers(answer), [
      [1, 1, "old", "cursor"],
      [2, 2, "worded", "devin"],
      [3, 3, "elsewhere", "codex"],
      [4, 4, KNOWN, "claude-code"],
    ]);
    assert.deepEqual(
      answer.claims.map(({ start, end, source, named }) => [start, end, source, named]),
      [
        [5, 5, "git-ai", [{}]],
        [8, 8, "trailer", [{ trailer: AMP_TRAILER, agent: "amp", sessionId: AMP }]],
      ],
    );
    assert.deepEqual(
      answer.sessions.map(({ id }) => id),
      [KNOWN],
    );
  });

  it("let a transcript win, offer to open only a session that was read, and never name a forgotten one", () => {
    project.session(KNOWN, (s) => s.write("a.js", code("a")));
    const head = commit({ "a.js": code("a", "b"), "b.js": code("c") });
    const sessions = { k: recordOf("claude", KNOWN), p: recordOf("codex", KNOWN.slice(0, 8)) };
    notes({ [head]: noteText("a.js\n  p 1-2\nb.js\n  k 1", { sessions }) });
    assert.deepEqual(
      blame("a.js").ranges.map(({ source }) => source),
      [undefined, "git-ai"],
    );
    assert.doesNotMatch(cli.text(["why", "a.js:2"]), /backstory show|Task of/);
    assert.match(cli.text(["why", "b.js:1"]), /Claude Code, by git-ai's note\n.*Task of [^]*backstory show aaaaaaaa\n/);
    const [step] = cli.json(["why", "b.js:1"]).steps;
    assert.deepEqual([step.sessionId, step.source, step.commit, step.eventId], [KNOWN, "git-ai", head, undefined]);
    cli.text(["forget", KNOWN, "--yes"]);
    for (const args of [
      ["blame", "b.js"],
      ["why", "b.js:1"],
    ]) {
      assert.doesNotMatch(cli.text([...args, "--json"]), /aaaaaaaa|git-ai/);
    }
  });

  it("say of trailers only that the commit names sessions", () => {
    commit({ "a.js": code("a") }, "Co-Authored-By: Claude <noreply@anthropic.com>");
    commit({ "a.js": code("a", "b") }, AMP_TRAILER, "Entire-Checkpoint: a3b2c4d5e6f7", "", "More words");
    const { ranges, claims } = blame("a.js");
    assert.deepEqual([ranges, claims.map(({ start, named }) => [start, named.length])], [[], [[2, 2]]]);
    for (const args of [
      ["blame", "a.js"],
      ["why", "a.js:2"],
      ["changes", "HEAD"],
    ]) {
      assert.match(cli.text(args), /Commit names 2 sessions[^]*a3b2c4d5e6f7[^]*A trailer does not say which/);
    }
    assert.equal(cli.json(["why", "a.js:2"]).steps[0].sessionId, undefined);
  });

  it("give a line to a named session's edit that added it, but not a person's line beside it", () => {
    // Too little of the edit is left for the transcript alone.
    const kept = "const limit = readLimit(settings);\n";
    project.session(KNOWN, (s) => s.write("a.js", `${code("a", "b", "c", "d")}${kept}}\n`));
    commit({ "a.js": `${code("mine")}}\n${kept}` });
    assert.deepEqual(blame("a.js").ranges, []);
    project.gitOn(
      "2026-11-01",
      "commit",
      "--amend",
      "--date=2026-11-01",
      "-qm",
      `Change\n\nAgentnote-Session: ${KNOWN}`,
    );
    const { ranges, claims } = blame("a.js");
    assert.deepEqual(
      ranges.map(({ start, end, source, prompt }) => [start, end, source, prompt]),
      [[3, 3, "trailer", `Task of ${KNOWN}`]],
    );
    assert.deepEqual(
      claims.map(({ start, end }) => [start, end]),
      [[1, 2]],
    );
    const { steps } = cli.json(["why", "a.js:3"]);
    assert.deepEqual(
      steps.map(({ role, eventId, source }) => [role, eventId, source]),
      [["current", ranges[0].eventId, "trailer"]],
    );
  });

  it("name the sessions of a checkpoint that has no transcript, but none that was forgotten", () => {
    project.session(KNOWN, (s) => s.reply("Done by a script"));
    const metadata = (id: string) => JSON.stringify({ session_id: id, agent: "Claude Code" });
    const files = { "metadata.json": "{}", "0/metadata.json": metadata(KNOWN), "1/metadata.json": metadata("far") };
    notes(files, "refs/entire/checkpoints/f7/a3b2c4d5e6f7");
    commit({ "a.js": code("a") }, "Entire-Checkpoint: a3b2c4d5e6f7");
    const named = () => blame("a.js").claims[0].named.map(({ sessionId }) => sessionId);
    assert.deepEqual([named(), blame("a.js").ranges], [[KNOWN, "far"], []]);
    cli.text(["forget", KNOWN, "--yes"]);
    assert.deepEqual(named(), ["far"]);
  });

  it("answer for the lines that a range of commits added, and not for pending ones", () => {
    const first = commit({ "a.js": code("a") });
    const second = commit({ "a.js": `  ${code("a", "b")}` });
    notes({ [first]: noteOf("a.js", "1", "codex", "early"), [second]: noteOf("a.js", "2", "codex", "late") });
    assert.deepEqual(cli.json(["changes", "HEAD"]).map(writers), [[[2, 2, "late", "codex"]]]);
    assert.match(cli.text(["changes", "HEAD"]), /Codex, by git-ai's note[^]*1 line {2}a\.js/);
    project.write({ "a.js": code("a", "b", "c") });
    assert.deepEqual(cli.json(["changes"]).map(writers), [[]]);
  });

  it("skip a damaged or huge note by name, and still answer from the others", () => {
    const [a, b, c] = [["a"], ["a", "b"], ["a", "b", "c"]].map((names) => commit({ "a.js": code(...names) }));
    const huge = noteOf("a.js", "2", "codex", "huge") + " ".repeat(16 * 2 ** 20);
    notes({ [a]: "a.js\n  k 1\n---\n{", [b]: huge, [c]: noteOf("a.js", "3", "codex", "sound"), README: "Notes" });
    const { status, stdout, stderr } = cli.run(["blame", "a.js", "--json"]);
    assert.deepEqual([status, writers(JSON.parse(stdout)[0])], [0, [[3, 3, "sound", "codex"]]]);
    for (const id of [a, b]) assert.ok(stderr.includes(`note on ${id.slice(0, 7)} was skipped`));
  });

  it("do not give every line to the trailer of a shallow clone's only commit", () => {
    commit({ "a.js": code("a") });
    commit({ "a.js": code("a", "b") }, AMP_TRAILER);
    const cwd = join(cli.home, "shallow");
    project.git("clone", "-q", "--depth=1", `file://${cli.repository}`, cwd);
    assert.equal(cli.json(["blame", "a.js"], { cwd })[0].claims, undefined);
  });

  it("cost a repository that has neither one look at its latest messages", () => {
    commit({ "a.js": code("a"), "b.js": code("b") });
    const trace = join(cli.home, "trace.txt");
    cli.text(["blame", "a.js", "b.js"], { GIT_TRACE: trace });
    const runs = existsSync(trace) ? readFileSync(trace, "utf8") : "";
    assert.doesNotMatch(runs, /git (?:blame|ls-tree|grep)|refs\/notes/);
    assert.equal(runs.match(/--format=%B/g).length, 1);
  });
});
