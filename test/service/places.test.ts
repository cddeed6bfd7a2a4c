import assert from "node:assert/strict";
import { renameSync, symlinkSync } from "node:fs";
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

  it("gives a session the root and remote of the checkout that it started in", async () => {
    world.git("shop", "worktree", "add", "../fix");
    for (const cwd of ["C:\\code\\shop", ".", "fix/web"]) world.session(cwd, cwd);
    const sessions = await world.ask(({ catalog }) => catalog.select({}).map(({ session }) => session));
    assert.deepEqual(
      sessions.map(({ gitRoot, repository }) => [gitRoot, repository]),
      [
        [world.at("fix"), "Example/Shop"],
        [undefined, undefined],
        [undefined, undefined],
      ],
    );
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
    assert.deepEqual(await world.repositories(), { fix: "Example/Shop" });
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
    assert.deepEqual(await world.writersOf("c:/code/app/main.CS"), ["windows"]);
    assert.deepEqual(await world.sessionsIn("c:/code"), ["windows"]);
  });

  it("labels files and finds them in the workspace's checkout first", async () => {
    world.git("shop", "worktree", "add", "../fix");
    world.write("fix", { "new.ts": "" });
    const paths = ["fix/src/index.ts", "fix/new.ts", "fix/gone.ts", "other/x.ts"].map((path) => world.at(path));
    const locate = (paths: string[], cwd: string) =>
      world.ask(({ places }) => paths.map((path) => places.locate(path, { cwd: world.at(cwd) })));
    assert.deepEqual(await locate(paths, "fix/web"), [
      { label: "src/index.ts", localPath: world.at("shop/src/index.ts") },
      { label: "new.ts", localPath: world.at("fix/new.ts") },
      { label: "gone.ts" },
      { label: world.at("other/x.ts") },
    ]);
    assert.deepEqual(await locate([world.at("other/x.ts")], "other"), [{ label: "x.ts" }]);
  });

  it("sees a new worktree", async () => {
    assert.deepEqual(await world.sessionsIn(), []);
    world.git("shop", "worktree", "add", "../fix");
    world.session("fix", "fix");
    assert.deepEqual(await world.sessionsIn(), ["fix"]);
  });

  it("follows a folder that becomes a repository of its own, and one that leaves a link behind", async () => {
    world.write("notes", { "todo.md": "" });
    world.session("web", "shop/web");
    world.session("notes", "notes");
    assert.deepEqual(await world.sessionsIn(), ["web"]);
    world.git("shop/web", "init");
    assert.deepEqual(await world.sessionsIn(), []);

    renameSync(world.at("notes"), world.at("journal"));
    symlinkSync(world.at("journal"), world.at("notes"), "junction");
    assert.deepEqual(await world.sessionsIn("journal"), ["notes"]);
  });

  it("keeps the placements of processes with other path mappings apart", async () => {
    world.session("container", "workspace", { "workspace/src/index.ts": "" });
    const mapped = { pathMappings: { [world.at("workspace")]: world.at("shop") } };
    for (const options of [mapped, {}, mapped]) {
      assert.deepEqual(await world.writersOf("shop/src/index.ts", options), options === mapped ? ["container"] : []);
    }
  });
});
