import assert from "node:assert/strict";
import { Git } from "../../src/repository/git";
import { gitRenames } from "../../src/repository/git-renames";
import { gitStandIn, itWithShell, useRepositories } from "../support/git";
import { code } from "../support/project";

describe("git's renames", () => {
  const repository = useRepositories();

  function project() {
    const made = repository();
    const cache = new Map<string, string>();
    const store = {
      cached: (key: string) => cache.get(key),
      cache: (key: string, value: string) => cache.set(key, value),
    };
    async function renames(git = new Git()) {
      const checkout = { root: made.cwd, commonDir: made.at(".git") };
      const found = await gitRenames(git, checkout, { since: "2025-01-01T00:00:00Z" }, store);
      return found.map(({ from, to }) => `${from}>${to}`);
    }
    function rename(from: string, to: string) {
      made.git("mv", from, to);
      made.commit({});
    }
    return { ...made, renames, rename };
  }

  it("follow HEAD through commits, a reset and a garbage collection", async () => {
    const { git, commit, renames, rename } = project();
    assert.deepEqual(await renames(), []);
    commit({ a: code("one", "two") });
    rename("a", "b");
    assert.deepEqual(await renames(), ["a>b"]);
    rename("b", "c");
    assert.deepEqual(await renames(), ["a>b", "b>c"]);
    git("reset", "-q", "--hard", "HEAD^");
    rename("b", "d");
    assert.deepEqual(await renames(), ["a>b", "b>d"]);
    git("reset", "-q", "--hard", "HEAD^");
    git("reflog", "expire", "--expire=all", "--all");
    git("gc", "-q", "--prune=now");
    git("mv", "b", "e");
    assert.deepEqual(await renames(), ["a>b", "b>e"]);
  });

  itWithShell("are cached once git has given them, and not before", async () => {
    const { commit, renames, rename } = project();
    commit({ a: code("one", "two") });
    rename("a", "b");
    const failing = await gitStandIn('case "$*" in *" log "*) exit 128;; esac');
    await assert.rejects(renames(new Git({ path: failing.path })), { kind: "failed" });
    assert.deepEqual(await renames(), ["a>b"]);
    assert.deepEqual(await renames(new Git({ allowed: false })), ["a>b"]);
  });
});
