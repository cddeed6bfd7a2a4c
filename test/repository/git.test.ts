import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Git } from "../../src/repository/git";
import { gitStandIn, itWithShell, script, useRepositories } from "../support/git";
import { until } from "../support/until";

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe("running git", () => {
  const repository = useRepositories();
  const STATUS = ["status", "--porcelain"];

  it("says that git is missing, or not allowed", async () => {
    const { cwd, home } = repository();
    await assert.rejects(new Git({ allowed: false }).run(cwd, STATUS), { kind: "notAllowed", message: /Trust it/ });
    process.env.PATH = home;
    await assert.rejects(new Git().run(cwd, STATUS), { kind: "missing", message: /Install it/ });
  });

  itWithShell("takes the first of the configured paths that exists, else the git on PATH", async () => {
    const { cwd, at } = repository();
    const standIn = await gitStandIn();
    await new Git({ path: [at("none"), standIn.path] }).run(cwd, STATUS);
    assert.equal(standIn.calls().length, 1);
    assert.equal(await new Git({ path: at("none") }).executable(), await new Git().executable());
  });

  itWithShell("never takes git from the current folder", async () => {
    const { cwd, at } = repository();
    script(at("git"), "echo wrong");
    script(at("bin/git"), "echo wrong");
    const before = process.cwd();
    process.chdir(cwd);
    try {
      process.env.PATH = [".", "", "bin"].join(path.delimiter);
      await assert.rejects(new Git({ path: ["./git", "bin/git", "git"] }).run(cwd, STATUS), { kind: "missing" });
    } finally {
      process.chdir(before);
    }
  });

  it("says that git refuses another user's repository, in any language", async () => {
    const { cwd } = repository();
    Object.assign(process.env, { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1", LANGUAGE: "de", LC_ALL: "C.UTF-8" });
    await assert.rejects(new Git().run(cwd, STATUS), { kind: "refused", message: /safe\.directory/ });
  });

  itWithShell("gives git's reason for a failure, and none of what it had printed", async () => {
    const { cwd } = repository();
    const { path } = await gitStandIn("echo half; echo 'fatal: disk on fire' >&2; exit 1");
    const run = new Git({ path }).run(cwd, STATUS, { mayFindNothing: true });
    await assert.rejects(run, { kind: "failed", message: /disk on fire/ });
  });

  itWithShell("stops a git that is slow, or prints too much", async () => {
    const { cwd } = repository();
    const slow = await gitStandIn("exec sleep 60");
    await assert.rejects(new Git({ path: slow.path, timeoutMs: 100 }).run(cwd, STATUS), { kind: "timedOut" });
    const endless = await gitStandIn("exec cat /dev/zero");
    await assert.rejects(new Git({ path: endless.path }).run(cwd, STATUS), { kind: "tooLarge" });
  });

  itWithShell("ends the process of a cancelled question, and starts no other", async () => {
    const { cwd, at } = repository();
    const standIn = await gitStandIn(`echo $$ > "${at("new")}"; mv "${at("new")}" "${at("pid")}"; exec sleep 60`);
    const controller = new AbortController();
    const git = new Git({ path: standIn.path }).forQuestion(controller.signal).forQuestion();
    const rejected = assert.rejects(git.optional(git.run(cwd, STATUS)), { kind: "cancelled" });
    await until(() => fs.existsSync(at("pid")));
    controller.abort();
    await rejected;
    await until(() => !isRunning(Number(fs.readFileSync(at("pid"), "utf8"))));
    await assert.rejects(git.run(cwd, STATUS), { kind: "cancelled" });
    assert.equal(standIn.calls().length, 1);
    assert.deepEqual(git.problems, []);
  });

  it("collects each problem once, for the question that met it", async () => {
    const { cwd } = repository();
    const root = new Git();
    const question = root.forQuestion();
    const part = question.forQuestion();
    for (let n = 0; n < 2; n++) assert.equal(await part.optional(part.run(cwd, ["log", "nothing"])), undefined);
    assert.equal(question.problems.length, 1);
    assert.deepEqual(part.problems, question.problems);
    assert.deepEqual([...root.problems, ...root.forQuestion().problems], []);
  });
});
