import assert from "node:assert/strict";
import { withShellAccesses } from "../../../src/agents/shell";
import type { ToolCall } from "../../../src/model/events";
import { ClaudeSession } from "../../support/claude";
import { ScratchPlaces } from "../../support/scratch-places";
import { idsOf, useServices } from "../../support/service";
import { scratch } from "../../support/scratch";

function ran(text: string, cwd = "/home/dev/shop") {
  const call = { kind: "tool", toolKind: "shell", outcome: "ok", files: [], scripts: [{ text, cwd }] };
  return withShellAccesses(call as unknown as ToolCall);
}

describe("the worktrees that a script names", () => {
  const scripts: [script: string, roots: string, cwd?: string][] = [
    ['W=/t/a; git worktree add "$W" -b fix', "/t/a"],
    ["B=fix && export W=../shop-${B} && git worktree add -b $B $W | tail; ls", "/home/dev/shop-fix"],
    ['git fetch && W="/t/a b" && git worktree add "$W"; ls', "/t/a b"],
    ['W=/t/a; W=/t/b; (W=/t/c); W=/t/d make; git worktree add "$W"', "/t/b"],
    ['for n in a b; do W=/t/$n; git worktree add "$W"; done', "/t/a, /t/b"],
    ['git worktree add "$PWD/a"; git worktree add "$(pwd)/b"', "/home/dev/shop/a, /home/dev/shop/b"],
    ["git worktree add ~/a; W=~/b; git worktree add $W", "/home/dev/a, /home/dev/b"],
    [
      'cd ~/blog && git worktree add ../a && git -C "$HOME/x" worktree add b',
      "/Users/dev/a, /Users/dev/x/b",
      "/Users/dev",
    ],
    ["git worktree add /t/a -b $UNKNOWN", "/t/a"],
    ["git worktree remove --force /t/a", "/t/a"],
    ["GIT_DIR=/t/.git git worktree add /t/a; git worktree add /t/b", "/t/b"],
    ["(export GIT_DIR=/t/.git; git worktree add /t/a); git worktree add /t/b", "/t/b"],
    ["env GIT_DIR=/t/.git git worktree add /t/a; GIT_DIR=/t/.git sh -c 'git worktree add /t/b'", ""],
    ["echo GIT_DIR=/t/.git; git worktree add /t/a", "/t/a"],
    ["git worktree add ~/a", "", "/workspace"],
    ["git worktree add ~other/a; git worktree add $FLAGS /t/a", ""],
    ['W=/t/a; W=$(mktemp -d); git worktree add "$W"', ""],
    ['W=/t/a; read W; git worktree add "$W"', ""],
    ['W=/t/a; test -d $W || W=/t/b; git worktree add "$W"', ""],
    ['W=/t/a; for W in $(ls); do git worktree add "$W"; done', ""],
    ['W="/t/a b"; git worktree add $W; git worktree add "${W%b}"', ""],
    ["W=/t/a; bash -c 'git worktree add $W'", ""],
    [`W=/t/a; ${"W=$W$W; ".repeat(100)} git worktree add $W`, ""],
  ];
  for (const [script, roots, cwd] of scripts) {
    it(script.slice(0, 100), () => {
      assert.equal((ran(script, cwd).worktrees ?? []).map(({ root }) => root).join(", "), roots);
    });
  }

  it("takes no file access from a variable", () => {
    assert.deepEqual(ran('W=/t/a; git worktree add "$W"; cat "$W/x" ~/y').files, []);
  });
});

describe("the worktrees that Claude Code makes itself", () => {
  const { open } = useServices();

  it("belong to the repository once they are gone", async () => {
    const world = new ScratchPlaces();
    world.repository("shop", { "a.ts": "one" });
    const shop = world.at("shop");
    const treeOf = (id: string) => `${shop}/.claude/worktrees/${id}`;
    const entered = new ClaudeSession({ id: "entered", cwd: shop }).prompt("Go");
    entered.call("EnterWorktree", {}, { result: { worktreePath: treeOf("entered") } });
    const delegated = new ClaudeSession({ id: "delegated", cwd: shop }).prompt("Go");
    delegated.call("Agent", { isolation: "worktree" }, { result: { worktreePath: treeOf("delegated") } });
    const started = new ClaudeSession({ id: "started", cwd: treeOf("started") });
    const worktreeSession = { originalCwd: shop, worktreePath: treeOf("started") };
    started.raw({ type: "worktree-state", worktreeSession }).prompt("Go");
    const home = scratch();
    for (const session of [entered, delegated, started]) session.edit(`${treeOf(session.id)}/a.ts`).save(home);

    const writers = await (await open(home)).sessionsByFile(`${shop}/a.ts`);
    assert.deepEqual(idsOf(writers).sort(), ["delegated", "entered", "started"]);
    world.remove();
  });
});
