import assert from "node:assert/strict";
import { useRepositories } from "../support/git";
import { useServices } from "../support/service";

describe("the branches offered for comparison", () => {
  const { open } = useServices();
  const emptyRepository = useRepositories();

  function repository(trunk: string) {
    const { git, commit, home, cwd } = emptyRepository();
    git("switch", "-qc", trunk);
    commit({ "first.txt": "first\n" });
    const service = () => open(home, { runGit: true });
    const branches = async () => (await (await service()).revisions(cwd)).branches;
    return {
      git,
      branches,
      ranges: async () => (await branches()).map(({ range }) => range).sort(),
      filesIn: async (range: string) => (await (await service()).changeSet(cwd, range)).files.map(({ label }) => label),
      /** With one commit, which adds a file of the branch's name. */
      branch(name: string, from: string) {
        git("switch", "-qc", name, from);
        commit({ [`${name}.txt`]: `${name}\n` }, "2026-02-01");
      },
      track: (name: string, at: string) => git("update-ref", `refs/remotes/${name}`, at),
    };
  }

  for (const trunk of ["master", "trunk", "develop", "production"]) {
    it(`are compared with a trunk named ${trunk}`, async () => {
      const { branch, ranges } = repository(trunk);
      branch("topic", trunk);
      assert.deepEqual(await ranges(), [`${trunk}...topic`]);
    });
  }

  it("are compared with develop or with master, whichever they left", async () => {
    const { branch, ranges, filesIn } = repository("master");
    branch("develop", "master");
    branch("feature", "develop");
    branch("hotfix", "master");
    assert.deepEqual(await ranges(), ["develop...feature", "master...develop", "master...hotfix"]);
    assert.deepEqual(await filesIn("develop...feature"), ["feature.txt"]);
  });

  it("are compared with the remote's default branch, whatever its name", async () => {
    const { git, branch, track, ranges } = repository("master");
    branch("next", "master");
    track("upstream/next", "next");
    git("symbolic-ref", "refs/remotes/upstream/HEAD", "refs/remotes/upstream/next");
    branch("topic", "next");
    git("branch", "-qD", "next", "master");
    assert.deepEqual(await ranges(), ["upstream/next...topic"]);
  });

  it("include remote ones, after the current one, unless a local one is the same", async () => {
    const { git, branch, track, branches, filesIn } = repository("master");
    track("origin/master", "master");
    branch("fix/theirs", "master");
    track("origin/fix/theirs", "fix/theirs");
    branch("mine", "master");
    track("origin/mine", "mine");
    git("branch", "-qD", "fix/theirs", "master");
    assert.deepEqual(await branches(), [
      { name: "mine", base: "origin/master", range: "origin/master...mine" },
      { name: "origin/fix/theirs", base: "origin/master", range: "origin/master...origin/fix/theirs", isRemote: true },
    ]);
    assert.deepEqual(await filesIn("origin/master...origin/fix/theirs"), ["fix/theirs.txt"]);
  });

  it("are none before the first commit", async () => {
    const { home, cwd } = emptyRepository();
    assert.deepEqual((await (await open(home, { runGit: true })).revisions(cwd)).branches, []);
  });
});
