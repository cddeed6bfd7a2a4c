import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Rollout } from "../agents/codex/rollout";
import { put } from "../support/scratch";
import { standIn } from "../support/stand-in";
import { createHistory } from "./history";

describe("backstory resume", () => {
  let cli, PATH, started;
  const add = (session, folder = undefined) => cli.add({ day: "2026-03-01", prompt: "Go", ...session }, folder);
  const resume = (...args) => cli.run(["resume", ...args], { PATH });

  beforeEach(() => {
    cli = createHistory();
    put(join(cli.repository, ".git/HEAD"), "ref: refs/heads/main\n");
    PATH = join(cli.home, "bin");
    started = standIn(PATH, "claude", 7);
  });

  it("starts the agent in the session's folder with the whole id, and ends as it does", () => {
    const cwd = join(cli.repository, "src");
    add({ id: "abc-123", cwd });
    const { status, stderr } = resume("abc");
    assert.deepEqual([status, stderr, started()], [7, "", { cwd, args: ["--resume", "abc-123"] }]);
  });

  it("runs nothing with --json", () => {
    add({ id: "abc" });
    const expected = { cwd: cli.repository, command: "claude", args: ["--resume", "abc"] };
    assert.deepEqual([cli.json(["resume", "abc"], { PATH }), started()], [expected, undefined]);
  });

  it("says to unarchive a thread first, and starts the agent only once that is done", () => {
    const startedCodex = standIn(PATH, "codex");
    const rollout = new Rollout(0, { cwd: cli.repository }).prompt("Go");
    const archived = rollout.save(cli.home, "archived_sessions");
    const advice = `The thread is archived in Codex. Run "codex unarchive ${rollout.id}" first.`;
    const { status, stderr } = resume(rollout.id, "--yes");
    assert.deepEqual([status, stderr.includes(advice), startedCodex()], [1, true, undefined]);
    assert.ok(resume(rollout.id, "--json").stderr.includes(advice));
    rmSync(archived);
    rollout.save(cli.home);
    assert.deepEqual([resume(rollout.id).stderr, startedCodex().args], ["", ["resume", rollout.id]]);
  });

  it("offers the repository's root for a folder that is gone", () => {
    add({ id: "abc", cwd: join(cli.repository, "gone") });
    const { status, stderr } = resume("abc");
    assert.deepEqual([status, started()], [1, undefined]);
    assert.match(stderr, /folder is gone[^]*--yes to resume in .*shop/);
    resume("abc", "--yes");
    assert.equal(started().cwd, cli.repository);
  });

  it("gives the command where no folder can stand in", () => {
    add({ id: "abc", cwd: "C:\\Work\\blog" });
    assert.match(resume("abc", "--yes").stderr, /folder is gone[^]*"claude --resume abc" in that folder, once/);
    assert.equal(started(), undefined);
  });

  it("says that the branch differs, and switches none", () => {
    add({ id: "abc", branch: "tax" });
    assert.match(resume("abc").stderr, /was on tax, and .* is on main/);
    assert.equal(started().cwd, cli.repository);
    assert.equal(readFileSync(join(cli.repository, ".git/HEAD"), "utf8"), "ref: refs/heads/main\n");
  });

  it("warns that a session is still running", () => {
    const file = add({ id: "abc" });
    assert.equal(resume("abc").stderr, "");
    put(file, readFileSync(file, "utf8").replace(/2026-03-01T[^"]+/, new Date().toISOString()));
    assert.match(resume("abc").stderr, /still running/);
  });

  it("says that the agent is not installed, and takes no program from the repository", () => {
    add({ id: "abc" });
    const planted = standIn(cli.repository, "claude");
    const { status, stderr } = cli.run(["resume", "abc"], { PATH: "." });
    assert.deepEqual([status, planted()], [1, undefined]);
    assert.match(stderr, /Claude Code is not installed/);
    assert.ok(stderr.includes(`run "claude --resume abc" in ${cli.repository}.`));
  });

  it("says that the agent may not find a transcript that is kept elsewhere", () => {
    const folder = join(cli.home, "imported");
    add({ id: "abc" }, folder);
    assert.match(resume("abc", "--json", "--transcripts", folder).stderr, /not in Claude Code's own folder/);
  });

  it("passes on no id that could be an option or a command", () => {
    for (const id of ["--yolo", "a b", "a;b", "$(b)"]) {
      add({ id });
      const { status, stderr } = resume("--", id);
      assert.deepEqual([status, started()], [1, undefined]);
      assert.match(stderr, /is not passed on/);
    }
  });
});
