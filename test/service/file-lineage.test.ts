import assert from "node:assert/strict";
import fs from "node:fs";
import { resolveMappings } from "../../src/extension/transcript-folders";
import { mappedPath } from "../../src/model/path-mappings";
import { ClaudeSession } from "../support/claude";
import { ScratchPlaces, source } from "../support/scratch-places";
import { idsOf, useServices } from "../support/service";

const REMOTE = "https://example.com/acme/shop.git";

describe("a file's history", () => {
  const { open } = useServices();
  let world: ScratchPlaces;
  let sessions: ClaudeSession[];
  beforeEach(() => ([world, sessions] = [new ScratchPlaces(), []]));
  afterEach(() => world.remove());

  /** Each starts an hour after the one before: long before any commit, or with `year` 2100 long after. */
  function session(id: string, cwd = "shop", year = 2020) {
    const start = new Date(Date.UTC(year, 0, 1, sessions.length)).toISOString();
    sessions.push(new ClaudeSession({ id, cwd: /^(?:\/|c:)/i.test(cwd) ? cwd : world.at(cwd), start }).prompt("Go on"));
    return sessions.at(-1);
  }
  const shell = (id: string, command: string, cwd = "shop") => session(id, cwd).call("Bash", { command });

  function service(options = {}) {
    for (const one of sessions) one.save(world.home);
    return open(world.home, { store: world.store, workspace: [world.at("shop")], runGit: true, ...options });
  }

  async function writers(file: string, options = {}) {
    return idsOf(await (await service(options)).sessionsByFile(world.at(file), { written: true })).sort();
  }

  describe("through moves that transcripts record", () => {
    it("follows a chain of files and folders without git, and counts a move once", async () => {
      session("author").write("old/a.ts", source("cart"));
      shell("mover", "mv old/a.ts old/b.ts && mv old lib");
      world.write("shop", { "lib/b.ts": source("cart") });
      const opened = await service({ runGit: false });
      const history = await opened.fileHistory(world.at("shop/lib/b.ts"));
      assert.deepEqual(
        history.map(({ session, edits }) => `${session.id} ${edits}`),
        ["mover 1", "author 1"],
      );
      const { ranges } = await opened.blame(world.at("shop/lib/b.ts"));
      assert.deepEqual(
        ranges.map(({ start, end, sessionId }) => [start, end, sessionId]),
        [[1, 4, "author"]],
      );
      assert.deepEqual(await writers("shop/lib"), ["author", "mover"]);
    });

    it("keeps apart a new file that took the old name, whoever made it", async () => {
      session("author").write("a.ts", source("cart")).write("c.ts", source("tax"));
      shell("mover", "mv a.ts b.ts; mv c.ts d.ts");
      session("newcomer").write("a.ts", source("rebate")).edit("c.ts");
      world.write("shop", { "a.ts": "", "b.ts": "", "c.ts": "", "d.ts": "" });
      for (const name of ["a.ts", "c.ts"]) assert.deepEqual(await writers(`shop/${name}`), ["newcomer"]);
      for (const name of ["b.ts", "d.ts"]) assert.deepEqual(await writers(`shop/${name}`), ["author", "mover"]);
    });

    it("follows a swap in one command", async () => {
      session("first").write("a.ts", source("cart"));
      session("second").write("b.ts", source("tax"));
      shell("mover", "mv a.ts t.ts && mv b.ts a.ts && mv t.ts b.ts");
      world.write("shop", { "a.ts": source("tax"), "b.ts": source("cart") });
      assert.deepEqual(await writers("shop/a.ts"), ["mover", "second"]);
      assert.deepEqual(await writers("shop/b.ts"), ["first", "mover"]);
    });

    it("loses nothing to a move that failed or was undone, or to a file moved over it", async () => {
      session("author").write("a.ts", source("cart"));
      session("failed").call("Bash", { command: "mv a.ts b.ts" }, { error: "Exit code 1" });
      shell("undone", "mv a.ts c.ts");
      session("later").edit("a.ts");
      shell("script", "mv draft.ts a.ts");
      world.write("shop", { "a.ts": "", "b.ts": "" });
      assert.deepEqual(await writers("shop/a.ts"), ["author", "later", "script", "undone"]);
      assert.deepEqual(await writers("shop/b.ts"), []);
    });

    it("follows one in a deleted worktree, from a clone and through a link", async () => {
      world.repository("shop", { "lib/a.ts": source("cart") }, REMOTE);
      world.git("shop", "worktree", "add", "../fix");
      world.remove("fix");
      world.git(".", "clone", "shop", "copy");
      fs.symlinkSync(world.at("copy/lib/a.ts"), world.at("link.ts"));
      session("author").write("old/a.ts", source("cart"));
      shell("mover", "git mv old lib", "fix");
      for (const file of ["shop/lib/a.ts", "copy/lib/a.ts", "link.ts"])
        assert.deepEqual(await writers(file), ["author"]);
    });
  });

  describe("through git's renames", () => {
    beforeEach(() => {
      world.repository("shop", { "a é.ts": source("cart") });
      session("author").write("a é.ts", source("cart"));
    });

    it("follows committed and staged ones as they are made", async () => {
      const opened = await service();
      let name = "a é.ts";
      for (const next of ["b.ts", "c.ts", "d.ts"]) {
        world.git("shop", "mv", name, next);
        assert.deepEqual(idsOf((await opened.blame(world.at(`shop/${next}`))).sessions), ["author"]);
        world.commit("shop", {});
        assert.deepEqual(idsOf(await opened.sessionsByFile(world.at(`shop/${next}`))), ["author"]);
        name = next;
      }
      assert.deepEqual(await writers("shop/d.ts", { runGit: false }), []);
    });

    for (const state of ["staged", "committed"]) {
      it(`keeps apart a new file under the old name of a ${state} one`, async () => {
        world.git("shop", "mv", "a é.ts", "b.ts");
        if (state === "committed") world.commit("shop", {});
        world.write("shop", { "a é.ts": source("tax") });
        session("newcomer", "shop", 2100).edit("a é.ts");
        assert.deepEqual(await writers("shop/b.ts"), ["author"]);
        assert.deepEqual(await writers("shop/a é.ts"), ["newcomer"]);
      });
    }

    it("needs no git for a second answer", async () => {
      world.git("shop", "mv", "a é.ts", "b.ts");
      world.commit("shop", {});
      await writers("shop/b.ts");
      world.remove("shop/.git/objects");
      assert.deepEqual(await writers("shop/b.ts"), ["author"]);
    });
  });

  describe("from another root", () => {
    function commitCart(folder: string, remote?: string) {
      world.repository(folder, { "src/cart.ts": "" }, remote);
      world.commit(folder, { "src/cart.ts": source("cart") });
    }

    for (const remote of [REMOTE, undefined]) {
      it(`survives a move of a repository seen before, ${remote ? "with" : "without"} a remote`, async () => {
        commitCart("before", remote);
        session("author", "before").write("src/cart.ts", source("cart"));
        assert.deepEqual(await writers("before/src/cart.ts"), ["author"]);
        fs.renameSync(world.at("before"), world.at("shop"));
        assert.deepEqual(await writers("shop/src/cart.ts"), ["author"]);
        assert.deepEqual(idsOf(await (await service()).listSessions({ workspace: [world.at("shop")] })), ["author"]);
      });
    }

    for (const [root, file] of [
      ["/no-such-container/app", "/no-such-container/app/src/cart.ts"],
      ["C:\\Code\\App", "c:\\code\\app\\SRC\\Cart.ts"],
    ]) {
      it(`links ${root} on its content, also for the repository filter`, async () => {
        commitCart("shop", REMOTE);
        session("author", root).write(file.replace("SRC\\C", "src\\c"), source("cart"));
        assert.deepEqual(await writers("shop/src/cart.ts"), ["author"]);
        const found = await (await service({ workspace: [] })).listSessions({ repository: "Acme/Shop" });
        assert.deepEqual(
          found.map(({ id, repository }) => [id, repository]),
          [["author", "acme/shop"]],
        );
      });

      for (const kind of ["repository", "plain folder"]) {
        it(`links ${root} to a ${kind} by a mapping, where nothing else does`, async () => {
          if (kind === "repository") commitCart("shop");
          else world.write("shop", { "src/cart.ts": source("cart") });
          session("author", root).edit(file);
          assert.deepEqual(await writers("shop/src/cart.ts"), []);
          const options = { pathMappings: { [root]: world.at("shop") } };
          for (const asked of ["shop/src/cart.ts", "shop/src"])
            assert.deepEqual(await writers(asked, options), ["author"]);
          const listed = await (await service(options)).listSessions({ workspace: [world.at("shop")] });
          assert.deepEqual(idsOf(listed), ["author"]);
        });
      }
    }
  });
});

describe("path mappings", () => {
  it("apply the longest folder, whole names only, and once", () => {
    const mappings = { "/work/lib/": "/b", "/work": "/work/shop", "": "/c" };
    const mapped = ["/work/a", "/work/lib/a", "/workshop", "/work/shop/a"].map((path) => mappedPath(mappings, path));
    assert.deepEqual(mapped, ["/work/shop/a", "/b/a", "/workshop", "/work/shop/a"]);
  });

  it("are read from a setting, without what is no path", () => {
    const setting = { "/app": ".", "~/old": "~/new", "/blank": " ", "/number": 1 };
    assert.deepEqual(resolveMappings(setting, "/shop", "/home/dev"), [
      ["/app", "/shop"],
      ["/home/dev/old", "/home/dev/new"],
    ]);
    assert.deepEqual(resolveMappings(null, "/shop", "/home/dev"), []);
  });
});
