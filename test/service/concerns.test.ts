import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import type { SessionService } from "../../src/service/session-service";
import { ClaudeSession } from "../support/claude";
import { code, projectIn } from "../support/project";
import { put, scratch } from "../support/scratch";
import { openService } from "../support/service";

describe("what a change concerns", () => {
  const home = scratch();
  const at = (name: string) => path.join(home, name);
  let service: SessionService;

  const touches = (recorded: string, shown: string) =>
    service.concerns({ sessions: ["writer"], paths: [at(recorded)] }, { files: [at(shown)] });

  before(async () => {
    const env = isolatedEnvironment(home, at("store"));
    for (const name of ["shop", "blog"]) execFileSync("git", ["init", "-q", at(name)], { env });
    const shop = projectIn(home, at("shop"), env);
    shop.commit({ "src/cart.ts": code("cart"), "src/tax.ts": code("tax"), "src/old.ts": code("a", "b", "c") });
    shop.git("worktree", "add", "-q", at("feature"));
    shop.git("mv", "src/old.ts", "src/new.ts");
    shop.commit({}, "2026-11-01");
    shop.write({ "src/old.ts": code("unrelated"), "lib/price.ts": code("price") });
    shop.session("writer", (session) =>
      session.call("Bash", { command: "mv draft/a.ts draft/price.ts && mv draft lib" }),
    );
    shop.write({ "draft/notes.md": "" });
    put(at("blog/src/cart.ts"), code("blog"));
    new ClaudeSession({ id: "blogger", cwd: at("blog") }).prompt("Go on").edit("src/cart.ts").save(home);
    service = await openService(home, { runGit: true, workspace: [at("shop")] });
  });
  after(() => service.close());

  it("is a file that was touched, in any checkout, and the folders above it", async () => {
    assert.equal(await touches("shop/src/cart.ts", "shop/src/cart.ts"), true);
    assert.equal(await touches("feature/src/cart.ts", "shop/src/cart.ts"), true);
    assert.equal(await touches("feature/src/cart.ts", "shop/src"), true);
  });

  it("is a file that was touched under an earlier name, even one that has been taken again", async () => {
    assert.equal(await touches("feature/src/old.ts", "shop/src/new.ts"), true);
    assert.equal(await touches("shop/draft/a.ts", "shop/lib/price.ts"), true);
  });

  it("is each file of a folder that was touched, which may have been moved", async () => {
    assert.equal(await touches("shop/lib", "shop/lib/price.ts"), true);
  });

  it("is not another file, nor one of the same name in another project", async () => {
    assert.equal(await touches("shop/src/tax.ts", "shop/src/cart.ts"), false);
    assert.equal(await touches("feature/src/old.ts", "shop/src/cart.ts"), false);
    assert.equal(await touches("blog/src/cart.ts", "shop/src/cart.ts"), false);
    assert.equal(await touches("blog/src/cart.ts", "shop"), false);
  });

  it("is a session on show, and the workspace that a session is or may have been in", async () => {
    const concerns = (id: string, subject) => service.concerns({ sessions: [id], paths: [] }, subject);
    assert.equal(await concerns("blogger", { sessions: ["blogger"] }), true);
    assert.equal(await concerns("blogger", { sessions: ["writer"], workspace: [at("shop")] }), false);
    assert.equal(await concerns("writer", { workspace: [at("shop")] }), true);
    assert.equal(await concerns("removed", { workspace: [at("shop")] }), true);
  });
});
