import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { ScratchPlaces, source } from "../support/scratch-places";

describe("Places: checkouts that are or were seen on disk", () => {
  let world: ScratchPlaces;
  beforeEach(() => {
    world = new ScratchPlaces();
    const files = { "src/index.ts": source("shop"), "web/src/index.ts": source("web") };
    world.repository("shop", files, "https://user:secret@github.com/Example/Shop.git");
  });
  afterEach(() => {
    world.remove();
  });

  it("describes a folder by its checkout's root and remote", () => {
    world.git("shop", "worktree", "add", "../fix");
    const places = world.open();
    assert.deepEqual(places.describe(world.at("fix/web")), { gitRoot: world.at("fix"), repository: "Example/Shop" });
    assert.deepEqual(places.describe(world.home), {});
    assert.deepEqual(places.describe("C:\\code\\shop"), {});
  });

  it("joins subfolders, worktrees and clones, and keeps another project apart", async () => {
    world.git("shop", "worktree", "add", "../fix");
    world.git(".", "clone", "shop", "local");
    world.repository("second", { "a.txt": "a" }, "git@github.com:example/shop");
    world.repository("blog", { "src/index.ts": source("shop") }, "git@github.com:example/blog");
    for (const id of ["fix", "local", "second", "blog"]) world.session(id, id, { [`${id}/src/index.ts`]: "" });
    world.session("web", "shop/web", { "shop/web/src/index.ts": "" });
    world.session("visitor", "blog", { "fix/notes.md": "" });
    assert.deepEqual(await world.sessionsIn(), ["fix", "local", "second", "visitor", "web"]);
    assert.deepEqual(await world.writersOf("shop/src/index.ts"), ["fix", "local", "second"]);
    assert.deepEqual(await world.writersOf("fix/src"), ["fix", "local", "second"]);
    assert.deepEqual(await world.writersOf("shop"), ["fix", "local", "second", "visitor", "web"]);
  });

  it("takes nested repositories and submodules for other projects", async () => {
    world.repository("lib", { "src/index.ts": source("lib") });
    world.git("shop", "-c", "protocol.file.allow=always", "submodule", "add", world.at("lib"));
    world.repository("shop/tools", { "src/index.ts": source("shop") });
    world.session("submodule", "shop/lib", { "shop/lib/src/index.ts": source("lib") });
    world.session("nested", "shop/tools", { "shop/tools/src/index.ts": source("shop") });
    world.session("visitor", ".", { "shop/src/index.ts": "" });
    assert.deepEqual(await world.sessionsIn(), ["visitor"]);
    assert.deepEqual(await world.writersOf("shop/src/index.ts"), ["visitor"]);
    assert.deepEqual(await world.sessionsIn("shop/lib"), ["submodule"]);
  });

  it("knows a deleted worktree that git still lists", async () => {
    world.git("shop", "worktree", "add", "../fix");
    world.remove("fix");
    world.session("fix", "fix/web", { "fix/src/index.ts": "" });
    assert.deepEqual(await world.sessionsIn(), ["fix"]);
    assert.deepEqual(await world.writersOf("shop/src/index.ts"), ["fix"]);
  });

  it("remembers a worktree that it has seen, and forgets it when another project takes the folder", async () => {
    world.git("shop", "worktree", "add", "../fix");
    await world.sessionsIn();
    world.git("shop", "worktree", "remove", "../fix");
    world.session("fix", "fix", { "fix/src/index.ts": "" });
    assert.deepEqual(await world.writersOf("shop/src/index.ts"), ["fix"]);
    assert.equal(world.open().describe(world.at("fix")).repository, "Example/Shop");
    world.repository("fix", { "src/index.ts": source("blog") });
    assert.deepEqual(await world.sessionsIn(), []);
  });

  it("does not split a file over symbolic links", async () => {
    symlinkSync(world.at("shop"), world.at("link"), "junction");
    symlinkSync("index.ts", world.at("shop/src/main.ts"));
    world.session("folder", "link", { "link/src/index.ts": "" });
    world.session("file", "shop", { "shop/src/main.ts": "" });
    for (const path of ["shop/src/index.ts", "link/src/main.ts", "shop/src"]) {
      assert.deepEqual(await world.writersOf(path), ["file", "folder"], path);
    }
    assert.deepEqual(await world.sessionsIn("link"), ["file", "folder"]);
  });

  it("covers a folder and what is below it outside a repository", async () => {
    world.write("notes", { "a/todo.md": "" });
    world.session("below", "notes/a");
    world.session("writer", "shop", { "notes/a/todo.md": "" });
    world.session("beside", "notes-old");
    assert.deepEqual(await world.sessionsIn("notes"), ["below", "writer"]);
    assert.deepEqual(await world.writersOf("notes"), ["writer"]);
  });

  it("matches a Windows path whatever its case and slashes", async () => {
    world.session("windows", "C:\\Code\\App", { "C:\\Code\\App\\Main.cs": "" });
    assert.equal((await world.open().recordedPathsOf("c:/code/app/main.CS")).length, 1);
    assert.deepEqual([...(await world.open().sessionsIn(["c:/code"]))], ["windows"]);
  });

  it("labels files and finds them in the workspace's checkout first", async () => {
    world.git("shop", "worktree", "add", "../fix");
    world.write("fix", { "new.ts": "" });
    const paths = ["fix/src/index.ts", "fix/new.ts", "fix/gone.ts", "other/x.ts"].map((path) => world.at(path));
    assert.deepEqual(await world.open().locate(paths, world.at("fix/web")), [
      { label: "src/index.ts", localPath: world.at("shop/src/index.ts") },
      { label: "new.ts", localPath: world.at("fix/new.ts") },
      { label: "gone.ts" },
      { label: world.at("other/x.ts") },
    ]);
    assert.deepEqual(await world.open().locate([world.at("other/x.ts")], world.at("other")), [{ label: "x.ts" }]);
  });

  it("sees a new worktree once invalidated", async () => {
    const places = world.open();
    assert.deepEqual(await world.sessionsIn("shop", places), []);
    world.git("shop", "worktree", "add", "../fix");
    world.session("fix", "fix");
    places.invalidate();
    assert.deepEqual(await world.sessionsIn("shop", places), ["fix"]);
  });
});
