import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import MarkdownIt from "markdown-it";
import { changeRows } from "../../src/extension/pending-changes/change-rows";
import { gitRows } from "../../src/extension/sessions/git-rows";
import { changeSetMarkdown } from "../../src/report/change-set-markdown";
import { changeSetText } from "../../src/report/terminal/change-set";
import { ClaudeSession } from "../support/claude";
import { useRepositories } from "../support/git";
import { code } from "../support/project";
import { useServices } from "../support/service";

const run = (session: ClaudeSession, command: string, result = {}) => session.call("Bash", { command }, result);
const FAILS = { error: "Exit code 1" };
const LONG_AGO = new Date("2026-02-01");
const layout = { width: 200, shortId: (id: string) => id };

describe("changes for a reviewer", () => {
  const { open } = useServices();
  const repository = useRepositories();

  function shop() {
    const made = repository();
    made.git("remote", "add", "origin", "https://github.com/acme/shop");
    made.commit({ "a.js": code("a") });
    const service = () => open(made.home, { runGit: true });
    const changes = async (revision?: string) => (await service()).changeSet(made.cwd, revision);
    /** Files that were last saved before any session ran. */
    function pending(...names: string[]) {
      for (const name of names) {
        made.write({ [`${name}.js`]: code(name) });
        fs.utimesSync(made.at(`${name}.js`), LONG_AGO, LONG_AGO);
      }
    }
    const commitAt = (time: string, ...args: string[]) => {
      made.git("add", "-A");
      made.gitOn("2026-10-02", "commit", "-q", `--date=2026-10-01T${time}Z`, ...args);
      return made.git("rev-parse", "--short=7", "HEAD");
    };
    const checks = async (revision?: string) =>
      (await changes(revision)).checks.map(
        ({ command, outcome, editedAfter }) => `${command}: ${outcome} [${editedAfter.join()}]`,
      );
    return { ...made, service, changes, pending, commitAt, checks };
  }

  it("have the last run of each command, and the files that any session edited after it", async () => {
    const { session, pending, checks, changes } = shop();
    session("one", (s) => {
      run(s, "npm run build").write("b.js", code("b"));
      run(run(run(s, "npm test", FAILS), "npm test -- b.test.js"), "npm test");
      return run(run(s, "npm run lint"), "npm run lint | tail");
    });
    session("two", (s) => run(s.write("c.js", code("c")), "npm test -- c.test.js", FAILS));
    pending("b", "c");
    assert.deepEqual(await checks(), [
      "npm test: passed [c.js]",
      "npm run lint: hidden [c.js]",
      "npm test -- c.test.js: failed []",
    ]);
    const set = await changes();
    assert.match(
      changeSetText(set, layout),
      /failed {3}npm test -- c\.test\.js\n +.* · two · no edits since · a partial run/,
    );
    assert.equal(changeRows(set)[0]?.description, "1 failed · 1 outdated · 1 unknown");
    assert.equal(set.checks[1]?.earlierOutcome, "passed");
  });

  it("count a pending file that was saved by hand after the run", async () => {
    const { session, pending, checks, at } = shop();
    session("one", (s) => run(s.write("b.js", code("b")), "npm test"));
    pending("b", "mine");
    assert.deepEqual(await checks(), ["npm test: passed []"]);
    fs.utimesSync(at("mine.js"), LONG_AGO, new Date("2026-10-02"));
    assert.deepEqual(await checks(), ["npm test: passed [mine.js]"]);
  });

  it("say that a file may have been deleted or renamed by hand after the run", async () => {
    const { session, pending, changes, git } = shop();
    session("one", (s) => run(s.write("b.js", code("b")), "npm test"));
    pending("a", "b");
    const text = async () => changeSetText(await changes(), layout);
    assert.doesNotMatch(await text(), /may have been/);
    git("mv", "a.js", "moved.js");
    assert.match(await text(), /1 file may have been deleted or renamed after these runs/);
    git("rm", "-qf", "moved.js");
    assert.match(await text(), /1 file may have been deleted or renamed after these runs/);
  });

  it("count an edit that a file got under its old name", async () => {
    const { session, pending, commitAt, checks, git, write } = shop();
    session("one", (s) => run(s.write("b.js", code("b")), "npm test").edit("a.js", code("a"), code("a") + "more();\n"));
    pending("b");
    git("mv", "a.js", "moved.js");
    write({ "moved.js": code("a") + "more();\n" });
    commitAt("10:30:00", "-m", "Add b");
    assert.deepEqual(await checks("HEAD"), ["npm test: passed [moved.js]"]);
  });

  it("leave out runs in another worktree, on another branch, or while the changes were stashed", async () => {
    const { session, pending, checks, changes, git, home } = shop();
    const other = path.join(home, "other").replaceAll("\\", "/");
    git("worktree", "add", "-q", other);
    session("one", (s) => {
      run(s.write("b.js", code("b")), `cd ${other} && npm test`);
      run(run(run(s, "git stash -u", { output: "Saved working directory" }), "npm test"), "git stash pop");
      return run(s.checkout("spike"), "npm test");
    });
    pending("b");
    assert.deepEqual(await checks(), []);
    assert.match(changeSetText(await changes(), layout), /No transcript shows a test, lint or build command/);
  });

  it("of a commit have the runs until other work began", async () => {
    const { session, pending, commitAt, checks } = shop();
    session("one", (s) => {
      run(run(s.write("b.js", code("b")), "npm run lint").write("c.js", code("c")), "npm test");
      return run(s.write("next.js", code("next")), "npm test", FAILS);
    });
    pending("b", "c");
    commitAt("10:30:00", "-m", "Add b and c");
    assert.deepEqual(await checks("HEAD"), ["npm run lint: passed [c.js]", "npm test: passed []"]);
  });

  it("name a session that only committed, also after a rebase and a squash", async () => {
    const { git, gitOn, cwd, home, pending, commitAt, changes, service, write } = shop();
    const on = (id: string, hour: number, branch = "topic") =>
      new ClaudeSession({ id, cwd, branch, start: `2026-10-01T${hour}:00:00.000Z` }).prompt("Go");
    const committing = (session: ClaudeSession, id: string, branch = "topic") =>
      run(session, "git commit -am 'Add b'", { output: `[${branch} ${id}] Add b` }).save(home);
    git("checkout", "-qb", "topic");
    pending("b");
    const made = commitAt("12:00:02", "-m", "Add b");
    on("author", 11).write("b.js", code("b")).save(home);
    committing(on("committer", 12), made);
    committing(on("namesake", 10, "old"), "1234567", "old");
    const told = async () => {
      const { files, commits } = await changes("HEAD");
      return [files[0]?.shares[0]?.sessionId, ...commits.map(({ sessionId, relation }) => `${sessionId} ${relation}`)];
    };
    assert.deepEqual(await told(), ["author", "committer same"]);

    git("checkout", "-q", "main");
    write({ "other.js": code("other") });
    commitAt("13:00:00", "-m", "Other");
    git("checkout", "-q", "topic");
    gitOn("2026-10-03", "rebase", "-q", "main");
    assert.deepEqual(await told(), ["author", "committer rebased"]);

    git("checkout", "-q", "main");
    git("merge", "-q", "--squash", "topic");
    const squash = commitAt("20:00:00", "-m", "Rounding (#12)\n\n* Add b");
    assert.deepEqual(await told(), ["author", "committer squashed"]);
    assert.match(
      changeSetText(await changes("HEAD"), layout),
      new RegExp(`Committed by committer.*\n  ${made}  \\(squashed into ${squash}\\)`),
    );

    git("branch", "-qD", "topic");
    git("reflog", "expire", "--expire=now", "--all");
    git("gc", "-q", "--prune=now");
    assert.ok((await (await service()).findCommit("committer", made)).revision.startsWith(squash));
    await assert.rejects((await service()).findCommit("author", "7654321"), /neither the commit 7654321/);
  });

  it("name the committers of a pull request whose squash lists none of their subjects", async () => {
    const { session, pending, commitAt, changes } = shop();
    session("opener", (s) => {
      run(s, "git commit -a", { output: "[topic 1a2b3c4] First try" });
      run(s, "gh pr create -t Rounding", { output: "https://github.com/acme/shop/pull/12" });
      return run(s, "git commit -a", { output: "[other 2b3c4d5] Something else" });
    });
    pending("b");
    commitAt("20:00:00", "-m", "Rounding (#12)");
    assert.deepEqual(
      (await changes("HEAD")).commits.map(({ id, relation }) => [id, relation]),
      [["1a2b3c4", "squashed"]],
    );
  });

  it("link a session's commits and pull requests in its rows and exports", async () => {
    const { session, service } = shop();
    session("one", (s) => {
      run(s, "git commit -a", { output: "[topic 1a2b3c4] Round <b>](x)" });
      return run(s, "gh pr create -t Rounding", { output: "https://github.com/acme/shop/pull/12" });
    });
    const sessions = await service();
    const html = new MarkdownIt({ html: true }).render(
      (await sessions.exportToText("one", { format: "markdown" })).text,
    );
    assert.match(html, /<a href="https:\/\/github.com\/acme\/shop\/commit\/1a2b3c4">1a2b3c4 Round &lt;b/);
    assert.match(html, /<a href="https:\/\/github.com\/acme\/shop\/pull\/12">#12 Rounding/);
    assert.deepEqual(
      gitRows("row", await sessions.requireSession("one")).map(({ onClick }) => onClick?.[0]),
      ["backstory.openPullRequest", "backstory.showCommit"],
    );
  });

  it("are described by what was meant, in order, then by the checks, with the tables folded", async () => {
    const { session, pending, service, cwd } = shop();
    const secret = "Zq8xK2mW9vB4nT7cR1yH5jL3";
    const work = (s: ClaudeSession) => {
      s.write("b.js", code("b")).read(".env", `API_TOKEN=${secret}`);
      s.reply("Two ways:\n\n1. Keep the invoices in memory\n2. Store the invoices in a table\n\nWhich one?").prompt(
        "2",
      );
      return run(s.write("c.js", code("c")), `npm test -- ${secret} '\`<img src=x>'`);
    };
    session("one", work, "Round the totals of each `invoice` down");
    pending("b", "c");
    const markdown = changeSetMarkdown(await (await service()).changeDescription(cwd), (id) => id);
    assert.match(
      markdown,
      /^## Round the totals.*1\. “Round the totals.*2\. “2 → Store the invoices in a table.*### Checks.*\[masked\].*<details>.*b\.js.*<\/details>$/s,
    );
    const html = new MarkdownIt({ html: true }).render(markdown);
    assert.doesNotMatch(html, new RegExp(`${secret}|<img`));
    assert.match(html, /each <code>invoice<\/code> down/);
  });

  it("are described without saying the title twice, and with outdated runs folded", async () => {
    const { session, pending, service, cwd } = shop();
    const work = (s: ClaudeSession) => {
      s.write("b.js", code("b"));
      for (const suite of "abcdefg") run(s, `npm run test:${suite}`);
      return run(s.write("c.js", code("c")), "npm test");
    };
    session("one", work, "Show `<img src=x>` and ``<b>` to @ann");
    pending("b", "c");
    const markdown = changeSetMarkdown(await (await service()).changeDescription(cwd), (id) => id);
    assert.match(
      markdown,
      /^## Show [^\n]*\n\n### Checks\n\n- `npm run test:c`.*`npm test`.*2 earlier runs.*test:a.*test:b/s,
    );
    assert.doesNotMatch(new MarkdownIt({ html: true }).render(markdown), /<img|<b>|@ann/);
  });
});
