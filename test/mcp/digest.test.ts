import assert from "node:assert/strict";
import path from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { LONGEST_ANSWER } from "../../src/mcp/answer-text";
import { sessionContext, TOOLS } from "../../src/mcp/tools";
import { ServiceClient } from "../../src/service/process/service-client";
import { ClaudeSession } from "../support/claude";
import { hostIn } from "../support/host";
import { scratch } from "../support/scratch";

const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;
const STEPS = 60;

function sessions(): ClaudeSession[] {
  const git = new ClaudeSession({ id: "git" }).prompt("Ship it");
  const run = (command: string, output = "") => git.call("Bash", { command }, { output });
  git.write("draft.js", "a\nb\nc\n").edit("old.js").write("cart.js", "two\n");
  run("rm draft.js");
  run("mv old.js new.js");
  run("git add . && git commit -m 'Add tax'", `[tax 1a2b3c4] Add tax ${TOKEN}\n 2 files changed`);
  run("git push -u origin tax", "To example.com:shop/app.git\n * [new branch]      tax -> tax\n");
  run('gh pr create --draft --title "Tax"', "https://example.com/shop/app/pull/7\n");
  run("git commit -am 'Round tax'", "[tax 5d6e7f8] Round tax\n 1 file changed");
  git.edit("rates.js");
  run("git checkout -- rates.js");

  const question = { question: "Which way?", options: [{ label: "Up", description: "Favours the shop" }] };
  const choices = new ClaudeSession({ id: "choices" })
    .prompt("Review it")
    .reply(`Findings:\n1. A leak\n2. A race\n   on ${TOKEN}\n3. A typo`)
    .prompt("let's go with #2 please, and keep the tests green")
    .call("AskUserQuestion", { questions: [question] }, { output: 'Answered: "Which way?"="Up". Go on.' })
    .prompt("now do 3");

  const long = new ClaudeSession({ id: "long" });
  for (let step = 1; step <= STEPS; step++) {
    long.prompt(`Step ${step}: ${"word ".repeat(800)}`).call("Bash", { command: `try ${step}` }, { error: "No" });
  }
  long.reply(`It is done.\n${"More on that.\n".repeat(200)}Shall I push?`);
  return [git, choices, long];
}

describe("a session's digest", () => {
  let client: ServiceClient;
  const caller = () => ({ service: client.service, scope: {}, folder: "/" });
  const read = (id: string, page?: number) =>
    TOOLS.find(({ name }) => name === "read_session").run(caller(), { id, page });
  const stepsIn = (text: string) => [...text.matchAll(/^> Step (\d+)/gm)].map(([, step]) => Number(step));

  before(() => {
    const home = scratch();
    for (const one of sessions()) one.save(home);
    const ignore = () => undefined;
    client = new ServiceClient({
      hostPath: hostIn(isolatedEnvironment(home, path.join(home, "store"))),
      serviceOptions: () => ({ runGit: false }),
      ...{ onProgress: ignore, onChange: ignore, onWarning: ignore, onRestart: ignore, onStderr: ignore },
    });
  });

  after(() => client.close());

  it("has the commits, the push and the pull request", async () => {
    const text = await read("git");
    assert.match(text, /## 2 commits, newest first\n- 5d6e7f8 "Round tax" · on "tax"\n- 1a2b3c4 "Add tax \[masked\]"/);
    assert.match(text, /## Pushed\n- to "tax" · 1 commit made after the last push/);
    assert.match(text, /- #7 "Tax" · draft · opened by this session · "https:\/\/example.com\/shop\/app\/pull\/7"/);
  });

  it("marks moved files, and sets apart those that were deleted or undone", async () => {
    const text = await read("git");
    assert.match(text, /## 2 changed files\n- "new.js" \+1 −1 \(moved from "old.js"\)\n- "cart.js" \+1 −0 \(new\)\n\n/);
    assert.match(text, /## 2 files deleted, undone or stashed\n- "draft.js" \(deleted\)\n- "rates.js" \(undone\)/);
  });

  it("gives the options that were chosen, and says that the last prompt has no reply", async () => {
    const text = await read("choices");
    assert.match(text, /green\n\nChosen from the reply before:\n> 2\. A race\n> +on \[masked\]\n\n/);
    assert.match(text, /> now do 3\n\nChosen.*\n> 3\. A typo\n\n## Last reply.*\n\nIt came before the last prompt/);
  });

  it("gives the answers to the agent's questions", async () => {
    assert.match(await read("choices"), /> Which way\?\n\nThe user answered:\n> Up\n> \(Favours the shop\)/);
  });

  it("keeps the first and the newest prompts, and the end of the last reply", async () => {
    for (const text of [await read("long"), await sessionContext(caller(), "long")]) {
      const [first, ...newest] = stepsIn(text);
      assert.deepEqual([first, newest.at(-1), newest.length], [1, STEPS, STEPS - newest[0] + 1]);
      assert.ok(text.includes(`(Left out here: ${newest[0] - 2} prompts.)`));
      assert.match(text, /> It is done\.[^]*> Shall I push\?$/);
    }
    assert.doesNotMatch(await sessionContext(caller(), "long"), /page \d/);
  });

  it("has every event on exactly one page", async () => {
    const count = Number(/page 1 of (\d+)/.exec(await read("long"))[1]);
    const pages = await Promise.all(Array.from({ length: count }, (_, at) => read("long", at + 1)));
    const events = pages.join("\n").match(/^### .*/gm);
    assert.deepEqual([events.length, new Set(events).size], [STEPS * 2, STEPS * 2]);
    assert.ok(pages.every((page) => page.length < LONGEST_ANSWER));
    await assert.rejects(read("long", count + 1), /There is no page/);
  });
});
