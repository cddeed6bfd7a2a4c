import assert from "node:assert/strict";
import { basename } from "node:path";
import MarkdownIt from "markdown-it";
import { code, projectIn } from "../support/project";
import { SECRETS } from "../support/secrets";
import { createHistory } from "./history";

describe("backstory blame and changes", () => {
  let cli, head;
  before(() => {
    cli = createHistory();
    const { commit, session, write } = projectIn(cli.home, cli.repository, cli.env);
    head = commit({ "a.js": code("a"), "odd.txt": "\ufeff\x1b[2Jred\rover\u202e\r\n", "a.png": "PNG\0" });
    const prompt = `Use ${SECRETS.github} <img src=x> [go](https://example.com) | @team #12`;
    session("session-1", (s) => s.edit("a.js", code("a"), code("a", "b", "c")), prompt);
    write({ "a.js": code("a", "b", "c", "mine") });
  });
  const spans = ({ ranges }) => ranges.map(({ start, end }) => [start, end]);

  it("lay lines out as git does, with the prompts below", () => {
    const lines = cli.text(["blame", "a.js", "-L", "1,+2"]).split("\n");
    assert.deepEqual(lines.slice(0, 2), [
      '-        (                             1) export const a = compute("a");',
      'session- (Claude Code 2026-10-01 10:00 2) export const b = compute("b");',
    ]);
    assert.match(lines[4], /^session- +2026-10-01 10:00 +Use /);
  });

  it("say once on standard error that git is missing, and still answer", () => {
    for (const args of [
      ["blame", "a.js", "a.js"],
      ["stats", "--survival"],
    ]) {
      const { status, stdout, stderr } = cli.run([...args, "--json"], { PATH: cli.home });
      assert.equal(status, 0);
      assert.match(stderr, /^backstory: Warning: Git was not found[^\n]*\n$/);
      assert.match(stdout, /"warnings":\["Git was not found/);
    }
  });

  it("show a file's control characters as signs", () => {
    assert.equal(cli.text(["blame", "odd.txt"]), "- (1) ␛[2Jred␍over\ufffd\n");
  });

  it("answer in the arguments' order, and a refused file costs only itself", () => {
    const { status, stdout, stderr } = cli.run(["blame", "--json", "src/cart.js", "a.png", "a.js"]);
    assert.deepEqual(
      JSON.parse(stdout).map((one) => [basename(one.path), spans(one)]),
      [
        ["cart.js", []],
        ["a.png", []],
        ["a.js", [[2, 3]]],
      ],
    );
    assert.equal(status, 1);
    assert.match(stderr, /a\.png is binary/);
  });

  it("blame a commit's version of a file, in every format", () => {
    const { commit, git } = projectIn(cli.home, cli.repository, cli.env);
    const pending = git("stash", "create");
    const id = commit({ "a.js": code("first", "a", "b", "c", "last"), "gone.js": code("x") }, "2026-10-02");
    git("reset", "--hard", head);
    git("stash", "apply", pending);
    const at = (...args) => ["blame", "a.js", "--revision", id.slice(0, 9), ...args];
    assert.deepEqual(spans(cli.json(at())[0]), [[3, 4]]);
    assert.match(cli.text(at("-L", "3,3")), /^session- \(Claude Code [^)]* 3\) export const b/);
    assert.match(cli.text(["blame", "gone.js", "--revision", id]), /^- \(1\) export const x/);
    assert.equal(JSON.parse(cli.text(at("-f", "agent-trace"))).vcs.revision, id);
    for (const [args, reason] of [
      [at("-L", "6,6"), /has only 5 lines/],
      [["blame", "gone.js", "--revision", "HEAD"], /HEAD has no file gone\.js/],
      [["blame", ".", "--revision", "HEAD"], /is not a file/],
      [["blame", "a.js", "--revision", "nowhere"], /nowhere names no commit/],
    ]) {
      const { status, stdout, stderr } = cli.run(args);
      assert.deepEqual([status, stdout], [1, ""]);
      assert.match(stderr, reason);
    }
  });

  it("take -L in git's forms", () => {
    const within = (...given) => spans(cli.json(["blame", "a.js", ...given.map((span) => `-L${span}`)])[0]);
    assert.deepEqual(
      [within("3"), within(",2"), within("4,-2"), within("3,2", "2,2")],
      [[[3, 3]], [[2, 2]], [[3, 3]], [[2, 3]]],
    );
    assert.deepEqual(
      ["0,2", "9"].map((span) => cli.run(["blame", "a.js", "-L", span]).status),
      [2, 1],
    );
  });

  it("write an Agent Trace, which names a commit only if its line numbers hold there", () => {
    const trace = (file) => JSON.parse(cli.text(["blame", file, "--format", "agent-trace"]));
    const { version, files, vcs } = trace("a.js");
    const conversation = {
      url: "urn:backstory:claude-code:session=session-1",
      contributor: { type: "ai", model_id: "anthropic/claude-sonnet-4-5" },
      ranges: [{ start_line: 2, end_line: 3 }],
    };
    assert.deepEqual([version, files, vcs], ["0.1.0", [{ path: "a.js", conversations: [conversation] }], undefined]);
    assert.deepEqual(trace("src/cart.js").vcs, { type: "git", revision: head });
  });

  it("list the changes by session, as text and as JSON", () => {
    const text = cli.text(["changes"]);
    assert.match(
      text,
      /^session- {2}Claude Code \(1 file, \+2 −0\).*\n {2}M {2}\+2 −0 {2}a\.js {2}\(shared\)\n\nNo session/,
    );
    assert.deepEqual(cli.json(["changes"]).map(spans), [[[2, 3]]]);
  });

  it("write Markdown in which a prompt is only text, without its secrets", () => {
    const html = new MarkdownIt({ html: true, linkify: true }).render(cli.text(["changes", "-f", "markdown"]));
    assert.match(html, /Use \[masked\] &lt;img src=x&gt;/);
    assert.match(html, /<td>a\.js<\/td>/);
    assert.doesNotMatch(html, /<img|<a |ghp_|@team|#12/);
  });

  it("say once that git is missing, where there is no answer without it", () => {
    const { status, stderr } = cli.run(["changes"], { PATH: cli.home });
    assert.equal(status, 1);
    assert.equal(stderr.match(/Git was not found/g)?.length, 1);
  });

  it("say so outside git", () => {
    const { status, stderr } = cli.run(["changes"], { cwd: cli.home });
    assert.equal(status, 1);
    assert.match(stderr, /is not in a git repository/);
  });
});
