import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { ClaudeSession } from "../support/claude";
import { code, projectIn } from "../support/project";
import { scratch } from "../support/scratch";
import { until } from "../support/until";
import { activateWithStandIn } from "../support/vscode-stand-in";

const FILE_QUESTIONS = ["blame", "changeSet", "fileHistory"];
/** Longer than the service and the window take to pass a change on. */
const QUIET_MS = 1500;

describe("a line that is appended to a transcript", () => {
  const home = scratch();
  const at = (name: string) => path.join(home, name);
  const sessionIn = (id: string, folder: string) => new ClaudeSession({ id, cwd: at(folder) }).prompt(`Task of ${id}`);
  const author = sessionIn("author", "shop").write("cart.ts", code("cart"));
  const neighbour = sessionIn("neighbour", "shop");
  const colleague = sessionIn("colleague", "feature");
  const stranger = sessionIn("stranger", "blog");
  let editor: ReturnType<typeof activateWithStandIn>;

  async function untilQuiet() {
    for (let count = -1; count !== editor.asked().length; await setTimeout(QUIET_MS)) count = editor.asked().length;
  }

  /** Writes what is new in the session. Gives what the views then ask, and how often the author's timeline is refreshed. */
  async function append(session: ClaudeSession) {
    const askedBefore = editor.asked().length;
    const sentBefore = editor.panels[0].length;
    const file = session.fileIn(home);
    fs.appendFileSync(file, session.text.slice(fs.readFileSync(file, "utf8").length));
    await until(() => editor.asked().length > askedBefore);
    await untilQuiet();
    const asked = [...new Set(editor.asked().slice(askedBefore))].sort();
    return { asked, refreshes: editor.panels[0].length - sentBefore };
  }

  before(async () => {
    const env = isolatedEnvironment(home, at("store"));
    for (const name of ["shop", "blog"]) execFileSync("git", ["init", "-q", at(name)], { env });
    const shop = projectIn(home, at("shop"), env);
    shop.commit({ "tax.ts": code("tax") });
    shop.git("worktree", "add", "-q", at("feature"));
    shop.write({ "cart.ts": code("cart") });
    for (const session of [author, neighbour, colleague, stranger]) session.save(home);

    const settings = { "backstory.archive": false };
    editor = activateWithStandIn({ folder: at("shop"), file: at("shop/cart.ts"), env, settings });
    await editor.service.refresh();
    await editor.commands.get("backstory.openSession")({ sessionId: "author" });
    for (const view of ["sessions", "fileHistory", "changesBySession"]) await editor.rowsOf(view);
    await untilQuiet();
  });
  after(() => editor.close());
  afterEach(() => assert.deepEqual(editor.log.error, []));

  it("of another project has no view ask again, even for a file of the same name", async () => {
    assert.deepEqual(await append(stranger.write("cart.ts", code("blog"))), { asked: ["concerns"], refreshes: 0 });
  });

  it("about another file updates the list of sessions and the checks of pending changes, and no view of this file", async () => {
    const { asked, refreshes } = await append(neighbour.read("tax.ts"));
    assert.ok(asked.includes("listSessions"));
    assert.deepEqual(
      asked.filter((name) => FILE_QUESTIONS.includes(name)),
      ["changeSet"],
    );
    assert.equal(refreshes, 0);
  });

  it("about this file in another checkout updates the views of the file", async () => {
    const { asked, refreshes } = await append(colleague.write("cart.ts", code("basket")));
    assert.deepEqual(
      asked.filter((name) => FILE_QUESTIONS.includes(name)),
      FILE_QUESTIONS,
    );
    assert.equal((await editor.rowsOf("fileHistory")).length, 2);
    assert.equal(refreshes, 0);
  });

  it("updates its own session's timeline", async () => {
    assert.notEqual((await append(author.reply("Done"))).refreshes, 0);
  });
});
