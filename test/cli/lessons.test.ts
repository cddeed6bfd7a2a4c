import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude";
import { createHistory } from "./history";

describe("backstory lessons", () => {
  function history(...texts: string[]) {
    const cli = createHistory();
    for (const [at, text] of texts.entries())
      new ClaudeSession({ id: `session-${at}`, cwd: cli.repository })
        .prompt("Go")
        .reply("Done")
        .prompt(text)
        .save(cli.home);
    return cli;
  }

  it("prints ids that show takes, Markdown and JSON", () => {
    const cli = history("don't push", "no, do not push");
    const [, id, event] = /(\S+) --event (\w+) ·/.exec(cli.text(["lessons"])) ?? [];
    assert.match(cli.text(["show", id, "--event", event]), /don't push/);
    assert.match(cli.text(["lessons", "--markdown"]), /^- “don't push” \(said in 2 sessions\)$/m);
    assert.equal(cli.json(["lessons"]).lessons[0].sessionCount, 2);
    assert.equal(cli.run(["lessons", "--markdown", "--json"]).status, 2);
  });

  it("says why there are none, but not into a Markdown file", () => {
    const cli = history("don't push", "thanks");
    assert.match(cli.text(["lessons"]), /among 2 later prompts and 0 failed commands.*Looked in 2 sessions/);
    assert.match(cli.text(["lessons", "--agent", "codex"]), /No session passes these filters/);
    const { stdout, stderr } = cli.run(["lessons", "--markdown"]);
    assert.equal(stdout, "");
    assert.match(stderr, /No lessons/);
  });
});
