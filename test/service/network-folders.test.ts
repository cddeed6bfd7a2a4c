import assert from "node:assert/strict";
import fs from "node:fs";
import { mock } from "node:test";
import { exists } from "../../src/repository/disk";
import { ScratchPlaces, source } from "../support/scratch-places";

// A POSIX system takes "//tmp/x" for "/tmp/x", so such a path stands in for the share "x" of a host called "tmp".
(process.platform === "win32" ? describe.skip : describe)("a repository on a network share", () => {
  let world: ScratchPlaces;
  beforeEach(() => {
    world = new ScratchPlaces();
    world.repository("shop", { "src/index.ts": source("shop") }, "git@github.com:example/shop");
    world.session("author", "shop", { "shop/src/index.ts": "" });
    // As on Windows, where the real path of a mapped drive is that of its share.
    const { native } = fs.realpathSync;
    mock.method(fs.realpathSync, "native", (path: string) => native(path).replace(world.at("shop"), "/$&"));
  });
  afterEach(() => {
    mock.restoreAll();
    world.remove();
  });

  it("is found once a folder on its host is open, by its mapped drive or by its share", async () => {
    const share = `/${world.at("shop")}`;
    assert.equal(exists(share), false);
    for (const folder of [world.at("shop"), share]) {
      const workspace = [folder];
      const answer = await world.ask(
        ({ places, catalog }) => [
          places.forGit(`${folder}/src/index.ts`)?.relative,
          catalog.select({ workspace }).map(({ session }) => session.repository),
        ],
        { workspace },
      );
      assert.deepEqual(answer, ["src/index.ts", ["example/shop"]]);
    }
  });

  it("never has a path looked up on a host that only a transcript names", async () => {
    const elsewhere = "//elsewhere.invalid/share";
    world.session("stranger", "shop", {}, { gitRoot: elsewhere, repository: "example/blog" });
    world.session("writer", "shop", {}, { ran: [[`echo a > ${elsewhere}/a.txt`]] });
    const lookUps = mock.method(fs, "existsSync").mock;
    assert.deepEqual(await world.sessionsIn(), ["author", "stranger", "writer"]);
    const paths = lookUps.calls.map((call) => String(call.arguments[0]));
    assert.ok(paths.some((path) => path.endsWith("shop/.git")));
    assert.deepEqual(
      paths.filter((path) => path.startsWith("//elsewhere")),
      [],
    );
  });
});
