import assert from "node:assert/strict";
import { mock } from "node:test";
import { GoneFolder } from "../../src/service/places/gone-folder";
import { ScratchPlaces, source } from "../support/scratch-places";

const REMOTE = "git@github.com:example/shop.git";
const STRANGER = "https://github.com/example/blog";

describe("Places: folders that vanished unseen", () => {
  let world: ScratchPlaces;
  let commit: string;
  beforeEach(() => {
    world = new ScratchPlaces();
    const files = {
      "src/index.ts": source("shop"),
      "src/app.ts": source("template"),
      "web/src/index.ts": source("web"),
      "package.json": '{\n  "name": "shop"\n}',
      "vite.config.ts": source("config"),
      LICENSE: source("licence"),
    };
    commit = world.repository("shop", files, REMOTE);
  });
  afterEach(() => {
    mock.restoreAll();
    world.remove();
  });

  for (const runGit of [true, false]) {
    for (const root of ["shop/.worktrees/2", "shop/.worktrees/dev/fix", "shop-fix", ".tool/worktrees/a1/shop"]) {
      it(`takes ${root} for a checkout on its content, ${runGit ? "with" : "without"} git`, async () => {
        const text = source("web").replaceAll("\n", "\r\n");
        world.session("gone", `${root}/web`, { [`${root}/web/src/index.ts`]: text });
        const options = { runGit };
        assert.deepEqual(await world.sessionsIn("shop", options), ["gone"]);
        assert.deepEqual(await world.writersOf("shop/web/src/index.ts", options), ["gone"]);
        assert.deepEqual(await world.writersOf("shop/web", options), ["gone"]);
        assert.deepEqual(await world.writersOf("shop/src/index.ts", options), []);
        const locate = ({ places }) =>
          places.locate(world.at(`${root}/web/src/index.ts`), { cwd: world.at(`${root}/web`) });
        assert.deepEqual(await world.ask(locate, options), {
          label: "web/src/index.ts",
          localPath: world.at("shop/web/src/index.ts"),
        });
      });
    }
  }

  it("finds a worktree in which no session started", async () => {
    world.session("inside", "shop", { "shop/.worktrees/2/src/index.ts": source("shop") });
    world.session("outside", "shop", { "shop-fix/src/index.ts": source("shop") });
    for (const path of ["shop/src/index.ts", "shop/src", "shop-fix/src/index.ts"]) {
      assert.deepEqual(await world.writersOf(path), ["inside", "outside"], path);
    }
  });

  it("is not misled by what a tool left in the deleted folder", async () => {
    world.write("shop-fix", { ".cache/log": "" });
    world.session("gone", "shop-fix", { "shop-fix/src/index.ts": source("shop") });
    assert.deepEqual(await world.sessionsIn(), ["gone"]);
  });

  it("accepts a recorded remote or commit, and finds the root above a subfolder", async () => {
    world.session("remote", "a/web", { "a/web/src/index.ts": "" }, { remote: "https://github.com/Example/shop" });
    world.session("commit", "b/web", { "b/web/src/index.ts": "" }, { commit });
    world.session("unknown commit", "c/web", { "c/web/src/index.ts": "" }, { commit: "1".repeat(40) });
    world.session(
      "windows",
      "C:\\Shop",
      { "c:\\shop\\Web\\src\\index.ts": "" },
      { repository: "example/shop", gitRoot: "C:\\Shop" },
    );
    assert.deepEqual(await world.sessionsIn(), ["commit", "remote", "windows"]);
    assert.deepEqual(await world.writersOf("shop/web/src/index.ts"), ["commit", "remote", "windows"]);
    assert.deepEqual(await world.writersOf("shop/src/index.ts"), []);
  });

  it("finds content on a branch that was never merged, wherever the folder lay", async () => {
    world.git("shop", "switch", "-c", "rebate");
    world.commit("shop", { "src/index.ts": source("rebate") });
    world.git("shop", "switch", "main");
    world.session("gone", "elsewhere", { "elsewhere/src/index.ts": source("rebate") });
    assert.deepEqual(await world.sessionsIn("shop", { runGit: false }), []);
    assert.deepEqual(await world.sessionsIn(), ["gone"]);
  });

  const strangers: Record<string, [folder: string, files: Record<string, string>]> = {
    "equal names": ["shop-admin", { "src/index.ts": source("admin") }],
    boilerplate: ["shop-admin", { LICENSE: source("licence"), "vite.config.ts": source("config") }],
    "a template's file": ["blog", { "src/app.ts": source("template") }],
    "a template's file beside its own": [
      "shop-admin",
      { "src/app.ts": source("template"), "src/index.ts": source("admin") },
    ],
    "a manifest with another name": [
      "shop-admin",
      { "src/app.ts": source("template"), "package.json": '{\n  "name": "admin"\n}' },
    ],
  };
  for (const [what, [folder, files]] of Object.entries(strangers)) {
    it(`does not take a folder for a checkout on ${what}`, async () => {
      const paths = Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text] as const);
      world.session("stranger", folder, Object.fromEntries(paths));
      assert.deepEqual(await world.sessionsIn(), []);
      for (const name of Object.keys(files)) assert.deepEqual(await world.writersOf(`shop/${name}`), []);
    });
  }

  it("knows a worktree from before the project and its files were renamed", async () => {
    const files = ["a", "b", "c", "d", "e", "f"].map((topic) => [`src/${topic}.ts`, source(topic)] as const);
    world.commit("shop", Object.fromEntries(files));
    const recorded = Object.fromEntries(files.map(([name, text]) => [`shop-fix/${name}`, text]));
    for (const topic of "ghijklmn") recorded[`shop-fix/old/${topic}.ts`] = source(topic);
    world.session("gone", "shop-fix", { ...recorded, "shop-fix/package.json": '{\n  "name": "store"\n}' });
    assert.deepEqual(await world.sessionsIn(), ["gone"]);
  });

  it("discounts text that another repository has too", async () => {
    world.repository("blog", { "src/app.ts": source("template") });
    world.session("blog", "blog");
    world.session("stranger", "shop-admin", { "shop-admin/src/app.ts": source("template") });
    assert.deepEqual(await world.sessionsIn(), []);
  });

  it("lets another repository's remote outweigh content, inside the root too", async () => {
    for (const folder of ["shop-fork", "shop/.cache/blog"]) {
      world.session(folder, folder, { [`${folder}/src/index.ts`]: source("shop") }, { remote: STRANGER });
    }
    assert.deepEqual(await world.sessionsIn(), []);
    assert.deepEqual(await world.writersOf("shop/src/index.ts"), []);
  });

  it("knows the remote that the repository had before it was renamed", async () => {
    world.session("root", "shop", {}, { remote: STRANGER });
    world.session("gone", "shop-fix", { "shop-fix/src/index.ts": source("shop") }, { remote: STRANGER });
    assert.deepEqual(await world.sessionsIn(), ["gone", "root"]);
  });

  for (const runGit of [true, false]) {
    it(`does not take a deleted package for a worktree, ${runGit ? "with" : "without"} git`, async () => {
      world.commit("shop", { "packages/old/src/index.ts": source("shop") });
      world.remove("shop/packages");
      world.commit("shop", {});
      const files = { "shop/packages/old/src/index.ts": source("shop") };
      world.session("old", "shop/packages/old", files, { remote: REMOTE, commit });
      const options = { runGit };
      assert.deepEqual(await world.sessionsIn("shop", options), ["old"]);
      assert.deepEqual(await world.writersOf("shop/src/index.ts", options), []);
      assert.deepEqual(await world.writersOf("shop/packages/old/src/index.ts", options), ["old"]);
    });
  }

  it("gives a session the same repository under every filter, whichever is asked first", async () => {
    const filters = [
      {},
      { repository: "example/shop" },
      { workspace: [world.at("shop")] },
      { cwd: world.at("shop-fix") },
    ];
    world.session("gone", "shop-fix", { "shop-fix/src/index.ts": source("shop") });
    for (const first of filters) {
      for (const filter of [first, ...filters])
        assert.deepEqual(await world.repositories(filter), { gone: "example/shop" });
      world.remove("store");
    }
  });

  it("gives a folder to the repository that it fits, whichever was asked about first", async () => {
    world.repository("blog", { "src/index.ts": source("blog") }, STRANGER);
    for (const name of ["shop", "blog"]) {
      world.session(name, `worktrees/${name}`, { [`worktrees/${name}/src/index.ts`]: source(name) });
    }
    for (const order of [
      ["shop", "blog"],
      ["blog", "shop"],
    ]) {
      for (const name of order) assert.deepEqual(await world.sessionsIn(name), [name]);
      assert.deepEqual(await world.repositories(), { shop: "example/shop", blog: "example/blog" });
      world.remove("store");
    }
  });

  const commands: Record<string, (root: string) => [script: string, output?: string, exitCode?: number]> = {
    made: () => ["git worktree add -b fix ../trees/one origin/main"],
    "made from another folder": (root) => [`cd web && git -C .. worktree add --detach ${root} 2>&1 | tail -5`],
    "made before a later command failed": (root) => [`git worktree add ${root} && npm test`, "1 failing", 1],
    "named by a variable": (root) => [`dir=${root}; git worktree add -b $BRANCH "$dir"`],
    moved: () => ["git worktree move ../old ../trees/one"],
    listed: (root) => ["git worktree list", `${root}  0123abc [fix]\n`],
    "listed for a program": (root) => ["git worktree list --porcelain", `worktree ${root}\nHEAD 0123abc\n`],
  };
  for (const [how, command] of Object.entries(commands)) {
    it(`takes a worktree that a session ${how} for a checkout, with no other evidence`, async () => {
      world.session("visitor", "trees/one/web", { "trees/one/web/src/index.ts": "other" });
      assert.deepEqual(await world.sessionsIn(), []);
      world.session("maker", "shop", { "trees/one/src/index.ts": "other" }, { ran: [command(world.at("trees/one"))] });
      assert.deepEqual(await world.writersOf("shop/src/index.ts"), ["maker"]);
      assert.deepEqual(await world.repositories(), { maker: "example/shop", visitor: "example/shop" });
    });
  }

  it("takes a worktree that was made from a bare repository for one of its checkouts", async () => {
    world.git(".", "clone", "--bare", "shop", "blog.git");
    world.git("blog.git", "remote", "set-url", "origin", "git@github.com:example/blog.git");
    world.git("blog.git", "worktree", "add", "../blog");
    world.session("maker", "blog", {}, { ran: [["git -C ../blog.git worktree add ../made"]] });
    world.session("made", "made");
    assert.deepEqual(await world.repositories(), { maker: "example/blog", made: "example/blog" });
  });

  it("gives worktrees that are gone the repository's new name", async () => {
    world.git("shop", "worktree", "add", "../seen");
    world.session("seen", "seen");
    world.session("maker", "shop", {}, { ran: [["git worktree add ../made"]] });
    world.session("made", "made");
    world.session("alike", "shop-fix", { "shop-fix/src/index.ts": source("shop") });
    await world.repositories();
    world.git("shop", "worktree", "remove", "../seen");
    await world.repositories();
    world.git("shop", "remote", "set-url", "origin", "git@github.com:example/store.git");
    const repository = "example/store";
    const all = { seen: repository, maker: repository, made: repository, alike: repository };
    assert.deepEqual(await world.repositories({ repository }), all);
  });

  it("follows worktrees that were made in worktrees, and that list each other", async () => {
    const list = ["one", "two"].map((name) => `${world.at(name)}  0123abc [${name}]`).join("\n");
    world.session("last", "two", { "two/src/index.ts": "other" }, { ran: [["git worktree list", list]] });
    world.session("second", "one", {}, { ran: [["git worktree add ../two"]] });
    assert.deepEqual(await world.sessionsIn(), []);
    world.session("first", "shop", {}, { ran: [["git worktree add ../one"]] });
    assert.deepEqual(await world.sessionsIn(), ["first", "last", "second"]);
  });

  it("takes no worktree from a command that failed, or from a path that two repositories used", async () => {
    world.repository("blog", { "src/index.ts": source("blog") });
    world.session(
      "failed",
      "shop",
      { "a/src/index.ts": "" },
      { ran: [["git worktree add ../a", "fatal: exists", 128]] },
    );
    for (const cwd of ["shop", "blog"])
      world.session(cwd, cwd, { "b/src/index.ts": "" }, { ran: [["git worktree add ../b"]] });
    assert.deepEqual(await world.writersOf("shop/src/index.ts"), []);
  });

  it("says so when git fails, and keeps no verdict that it reached without git", async () => {
    world.git("shop", "switch", "-c", "rebate");
    world.commit("shop", { "src/index.ts": source("rebate") });
    world.git("shop", "switch", "main");
    world.session("gone", "elsewhere", { "elsewhere/src/index.ts": source("rebate") });
    // Node takes none of git's options.
    for (let asked = 0; asked < 2; asked++) {
      const warnings: string[] = [];
      const broken = { gitPath: process.execPath, onWarning: (warning) => warnings.push(warning) };
      assert.deepEqual(await world.sessionsIn("shop", broken), []);
      assert.match(warnings.join(), /Git failed in .*shop/);
    }
    assert.deepEqual(await world.sessionsIn(), ["gone"]);
  });

  it("reads no transcript twice for one verdict, and revisits a no on new evidence", async () => {
    world.session("merged later", "a", { "a/src/index.ts": source("rebate") });
    world.session("first", "shop-b", { "shop-b/src/new.ts": source("b") });
    world.session("known", "shop-c", { "shop-c/src/app.ts": source("template") });
    const textReads = mock.method(GoneFolder.prototype, "textsOf").mock;
    assert.deepEqual(await world.sessionsIn(), ["known"]);
    const reads = textReads.callCount();
    assert.ok(reads > 0);
    assert.deepEqual(await world.sessionsIn(), ["known"]);
    assert.equal(textReads.callCount(), reads);

    world.session("second", "shop-b", { "shop-b/web/src/index.ts": source("web") });
    assert.deepEqual(await world.sessionsIn(), ["first", "known", "second"]);
    world.commit("shop", { "src/index.ts": source("rebate") });
    assert.deepEqual(await world.sessionsIn(), ["first", "known", "merged later", "second"]);
  });
});
