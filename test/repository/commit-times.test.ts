import assert from "node:assert/strict";
import fs from "node:fs";
import { CommitTimes } from "../../src/repository/commit-times";
import { Git } from "../../src/repository/git";
import { gitStandIn, itWithShell, useRepositories } from "../support/git";
import { seeded } from "../support/random";

describe("the commit times of many files", () => {
  const repository = useRepositories();
  const dayOf = (n: number) => new Date(Date.UTC(2026, 0, 1 + n)).toISOString().slice(0, 10);

  /** Edits, indents, new files and renames, on a branch and on one that is merged into it now and then. */
  function randomHistory(seed: number) {
    const project = repository();
    const { git, gitOn, write, at } = project;
    const { below, pick } = seeded(seed);
    let made = 0;
    const line = () => pick(["}", "", `line ${made++}`, `line ${made++}`, `@@ -1 +1 @@ ${made++}\r`, `é ${made++}`]);
    const lines = (count: number) => Array.from({ length: count }, line);
    const files = () => git("ls-files", "-z").split("\0").filter(Boolean);
    const create = () => write({ [`dir ü/f${made++}.txt`]: `${lines(12).join("\n")}\n` });
    function change(file: string) {
      const text = fs.readFileSync(at(file), "utf8").split("\n");
      if (below(5) === 0) write({ [file]: text.map((one) => one && ` ${one}`).join("\n") });
      else write({ [file]: text.toSpliced(below(text.length), below(3), ...lines(below(4))).join("\n") });
    }
    let day = 0;
    function commit() {
      git("add", "-A");
      gitOn(dayOf(day++), "commit", "-qm", "Change", "--allow-empty");
    }
    function edit() {
      const all = files();
      for (let n = 0; n < 3; n++) change(pick(all));
      commit();
    }
    for (let n = 0; n < 8; n++) create();
    commit();
    for (let step = 0; step < 12; step++) {
      const kind = below(8);
      if (kind === 0) create();
      if (kind === 1) git("mv", pick(files()), `renamed${made++}.txt`);
      if (kind === 2) git("checkout", "-qB", "side");
      edit();
      if (kind !== 2) continue;
      git("checkout", "-q", "main");
      edit();
      git("merge", "-q", "--no-commit", "-X", "theirs", "side");
      if (below(2) === 0) change(pick(files()));
      commit();
    }
    return { ...project, files: files(), sinceOf: () => Date.parse(dayOf(below(day + 2) - 1)) };
  }

  for (const seed of [1, 2, 3, 4, 5, 6]) {
    itWithShell(`are those of a whole git blame, from each file's own time on (seed ${seed})`, async () => {
      const { git, cwd, files, sinceOf } = randomHistory(seed);
      const since = new Map(files.map((file) => [file, sinceOf()]));
      const standIn = await gitStandIn();
      const question = new Git({ path: standIn.path }).forQuestion();
      const times = new CommitTimes(question, { root: cwd, commonDir: `${cwd}/.git` }, git("rev-parse", "HEAD"), since);
      for (const [file, from] of since) {
        const cut = (seconds: string) => (Number(seconds) * 1000 < from ? 0 : Number(seconds) * 1000);
        const blame = git("blame", "-w", "--line-porcelain", "HEAD", "--", file);
        const expected = [...blame.matchAll(/^committer-time (\d+)/gm)].map(([, seconds]) => cut(seconds));
        const found = (await times.linesOf(file)).map(({ time }) => time);
        assert.deepEqual(found, expected, file);
        assert.equal(await times.lastChangeOf(file), cut(git("log", "-1", "--format=%ct", "--", file)), file);
      }
      assert.deepEqual(question.problems, []);
      assert.ok(standIn.calls().filter((call) => call.includes(" blame ")).length < files.length);
    });
  }
});
