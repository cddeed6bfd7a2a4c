import assert from "node:assert/strict";
import { join } from "node:path";
import { put } from "../support/scratch";
import { createHistory } from "./history";

describe("an empty answer on the command line", () => {
  let cli;
  const text = (...args) => cli.run(args).stdout;
  const add = (id, fields = {}, folder = undefined) =>
    cli.add({ id, day: "2026-03-01", prompt: "Go", ...fields }, folder);

  beforeEach(() => {
    cli = createHistory();
    add("abc");
  });

  it("says that the project is excluded, and how to include it", () => {
    add("blog", { cwd: "/blog" });
    text("exclude", cli.repository);
    for (const args of [["list"], ["list", "--cwd", "."], ["search", "go"], ["doctor"]]) {
      assert.match(text(...args), /^This project is excluded[^]*backstory exclude --clear/, args.join(" "));
    }
    assert.doesNotMatch(text("doctor"), /No problems found/);
    text("exclude", "--clear", cli.repository);
    assert.doesNotMatch(text("doctor"), /excluded/);
  });

  it("says that some of an agent's files are not read", () => {
    put(join(cli.home, ".cursor/chats/project/1234/store.db"), "opaque");
    assert.match(
      text("list", "--agent", "cursor"),
      /\nSessions may be missing: some files of Cursor .*backstory doctor/,
    );
    assert.doesNotMatch(text("list", "--agent", "codex") + text("list"), /may be missing/);
  });

  it("names exclusions when they leave no session anywhere", () => {
    text("exclude", cli.repository);
    assert.match(text("list", "--all"), /outside 1 excluded project/);
  });

  it("says that sessions were forgotten", () => {
    text("forget", "abc");
    assert.match(text("list"), /No sessions are left.*forget 1 session/);
    assert.match(text("doctor"), /apart from any that were forgotten[^]*Forgotten:? +1 session/);
    assert.match(cli.run(["info", "ab"]).stderr, /was forgotten.*backstory list --all/);
    add("blog", { cwd: "/blog" });
    assert.match(text("list"), /No sessions here.*forget 1 session.*--all covers/);
  });

  it("says that a folder does not exist", () => {
    assert.match(text("list", "--cwd", "scr"), /scr does not exist: check its spelling/);
  });

  it("warns of a stray file in an added folder, and not of an agent's own side files", () => {
    const folder = join(cli.home, "copied");
    add("def", {}, folder);
    for (const name of [
      "def/subagents/agent-a1.meta.json",
      "def/custom-title.json",
      "sessions-index.json",
      "stray.json",
    ]) {
      put(join(folder, name), "{}");
    }
    const { warnings } = cli.json(["doctor", "--transcripts", folder]);
    assert.deepEqual(warnings, [`${join(folder, "stray.json")}: not a transcript of a known agent`]);
  });
});
