import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathRestorer } from "../../src/model/shared-paths";
import { SHARE_LEVELS, type ShareLevel } from "../../src/model/sharing";
import { Engine } from "../../src/service/engine";
import { pathRemover } from "../../src/service/sharing/local-paths";
import { sharedSessions } from "../../src/service/sharing/shared-sessions";
import { ClaudeSession, REJECTION } from "../support/claude";
import { gitStandIn, itWithShell, useRepositories } from "../support/git";
import { code } from "../support/project";
import { seeded } from "../support/random";
import { put, scratch } from "../support/scratch";
import { SECRETS } from "../support/secrets";

const bash = (session: ClaudeSession, command: string, output = "") => session.call("Bash", { command }, { output });

describe("writing a shared session", () => {
  const repository = useRepositories();

  function project() {
    const made = repository();
    made.commit({ ".gitignore": ".env\nprivate/\ncredentials\n", "a.ts": code("first") });
    made.write({ ".env": "A=1\n", "private/my notes.txt": "x\n", credentials: "x\n" });
    const { cwd, home } = made;
    async function share(session: ClaudeSession, levels: readonly ShareLevel[] = SHARE_LEVELS, gitPath?: string) {
      session.save(home);
      const engine = new Engine({ store: scratch(), archive: false, gitPath });
      const at = (level: ShareLevel) =>
        engine.answer(async (context) => {
          const checkout = context.places.checkoutOf(cwd);
          const [shared] = await sharedSessions(
            context,
            [context.catalog.require(session.id)],
            { checkout, level },
            (_, why) => assert.fail(why),
          );
          return shared;
        });
      try {
        return await Promise.all(levels.map(at));
      } finally {
        await engine.close();
      }
    }
    return { ...made, share, start: (folder = cwd) => new ClaudeSession({ cwd: folder }) };
  }

  it("holds at each level what that level promises", async () => {
    const { start, share, commit } = project();
    commit({ "b.ts": code("rounded") });
    const session = start().raw({ type: "ai-title", aiTitle: "Titled" }).prompt("Asked for rounding");
    session.reply("Unrelated chatter.");
    bash(session, "npm test Commanded", "Printed");
    session.write("scratch.ts", code("Untracked")).edit("a.ts", "first", "Refused", { error: REJECTION });
    session.prompt("Try again").reply("Explained: I will add rounded to b.ts, because totals need it.");
    session.write("b.ts", code("rounded"));
    bash(session, "git commit -m Unpushed", "[main 1234abc] Unpushed\n 1 file changed");
    const words = [
      "Titled",
      "Asked",
      "Explained",
      "Unrelated",
      "Commanded",
      "Printed",
      "Untracked",
      "Refused",
      "Unpushed",
    ];
    const shared = await share(session);
    assert.deepEqual(
      shared.map(({ text }) => words.filter((word) => text.includes(word))),
      [[], ["Titled", "Asked", "Explained"], words],
    );
    assert.deepEqual(shared[0].holds, { edits: 1, prompts: 0, replies: 0, calls: 2, files: ["b.ts"] });
    assert.match(shared[0].text, /"type":"usage".*"model":"claude-sonnet-4-5","input":10/);
  });

  it("takes files that git has on another branch or by another name, but not in a stash or now ignored", async () => {
    const { start, share, commit, git, write } = project();
    git("checkout", "-qb", "other");
    commit({ "branch.ts": code("branch") });
    git("add", "-f", ".env");
    git("commit", "-qm", "Oops");
    git("checkout", "-q", "main");
    commit({ "old.ts": code("old"), "final.ts": code("draft") });
    git("mv", "old.ts", "new.ts");
    commit({ "renamed.ts": code("one", "two", "three", "four", "five", "six") }, "2026-10-02");
    write({ "stashed.ts": code("stashed") });
    git("stash", "-u");
    const session = start().prompt("Go");
    for (const name of ["branch", "old", "draft", "stashed"]) session.write(`${name}.ts`, code(name));
    session.write("byhand.ts", code("one", "two", "three", "four", "five", "six")).write(".env", "A=2\n");
    const [{ holds }] = await share(bash(session, "mv draft.ts final.ts"), ["lines"]);
    assert.deepEqual(holds.files, ["branch.ts", "byhand.ts", "draft.ts", "final.ts", "old.ts"]);
  });

  it("names a worktree's files from the root, and leaves out another repository's", async () => {
    const { start, share, git, home } = project();
    const [tree, other] = [path.join(home, "tree"), path.join(home, "other")];
    git("worktree", "add", "-q", tree);
    git("init", "-q", other);
    const session = start(other).checkout("elsewhere").prompt("Go").write("a.ts", code("foreign"));
    bash(session, "git commit -m foreign", "[elsewhere 1234abc] foreign");
    session.write(path.join(tree, "a.ts"), code("ours"));
    for (const { text, holds } of await share(session)) {
      assert.deepEqual(holds.files, ["a.ts"]);
      assert.doesNotMatch(text, /foreign|elsewhere|1234abc/);
    }
  });

  it("shares of a draft outside the repository only the lines that were committed", async () => {
    const { start, share, commit } = project();
    commit({ "a.ts": code("kept") });
    const session = start().prompt("Go").write("/tmp/draft.ts", code("kept", "dropped"));
    for (const { text } of await share(bash(session, "mv /tmp/draft.ts a.ts"))) {
      assert.match(text, /kept/);
      assert.doesNotMatch(text, /dropped|draft/);
    }
  });

  it("keeps commands that only look as if they named a private file", async () => {
    const { start, share } = project();
    const session = start().prompt("Go");
    const commands = ["go test ./cmd/... 2>/dev/null", "curl https://example.com/.env", "grep /api/users a.ts"];
    for (const command of [...commands, "echo private", "sed -n '/^a/,/^b/p' *.ts"]) bash(session, command);
    assert.equal((await share(session, ["full"]))[0].withheld.calls, 0);
  });

  it("leaves out inherited events, and only appends after the header as a session grows", async () => {
    const { start, share, home } = project();
    const parent = start().prompt("Inherited").edit("a.ts", "first", "second");
    parent.save(home);
    parent.prompt("Later").save(home);
    const fork = start().prompt("Inherited").edit("a.ts", "first", "second").wait(60_000).fork("fork");
    const body = async () => (await share(fork, ["full"]))[0].text.replace(/.*/, "");
    fork.prompt("Own").edit("a.ts", "second", "third");
    const before = await body();
    assert.doesNotMatch(before, /Inherited|first/);
    assert.equal(await body(), before);
    fork.prompt("More").reply("Done");
    assert.ok((await body()).startsWith(before));
  });

  for (const command of ["ls-files", "check-ignore", "log"]) {
    itWithShell(`refuses if git ${command} fails`, async () => {
      const { start, share } = project();
      const failing = await gitStandIn(`case " $* " in *" ${command} "*) echo "fatal: broken" >&2; exit 128;; esac`);
      await assert.rejects(share(start().prompt("Go").write("b.ts", "b\n"), ["full"], failing.path), /broken/);
    });
  }

  itWithShell("lets no secret, local path, image or private file's content leave, wherever it stands", async () => {
    for (let seed = 0; seed < 4; seed++) {
      const { start, share, home, cwd, at } = project();
      const { pick, below } = seeded(seed);
      fs.symlinkSync(put(path.join(home, "diary.txt"), "x"), at("link.txt"));
      const spellings = (folder: string) => [
        `${folder}/a.ts`,
        `file://${folder}`,
        folder.replace(/\W/g, "-"),
        encodeURIComponent(folder),
        folder.replaceAll("/", "\\/"),
        `\x1b[35m${folder}\x1b[m`,
      ];
      const secrets = [SECRETS.github, SECRETS.anthropic, SECRETS.stripe, SECRETS.jwt];
      const planted = () => `see ${pick([...secrets, ...spellings(home), ...spellings(cwd)])} now`;
      const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "PRIVATE0" } };
      const commands = [
        ...["cat .env", "source ./.env; env", "cat .e*", "base64 <.env", "git show HEAD:.env", "cat credentials"],
        ...["cd private && ls", 'wc "private/my notes.txt"', "cat ~/.netrc", "cat $HOME/x", "cat ../diary.txt"],
        ...["less /etc/hosts", "cat link.txt", "cat .git/config", `node -e "read('.env')"`, "cat $PWD/.env"],
      ];
      const session = start().raw({ type: "ai-title", aiTitle: planted() });
      const steps = [
        ...commands.map((command) => () => bash(session, command, "PRIVATE")),
        () => bash(session, "grep -rn KEY .", "a.ts:1:KEY\n./.env:1:PRIVATE"),
        () => session.call("Grep", { pattern: "KEY", path: at("private") }, { output: "PRIVATE" }),
        () => session.call("mcp__files__get", { path: ".env" }, { output: "PRIVATE" }),
        () => session.read(pick([".env", "link.txt", "private/x", path.join(home, "diary.txt")]), "PRIVATE"),
        () => session.write(".env", "SUPPLIER=PRIVATE-wholesale\n").reply("It is PRIVATE-wholesale."),
        () => session.edit(".env", "PRIVATE", "b", { error: "PRIVATE" }),
        () => session.prompt("PRIVATE", { isMeta: true }),
        () => session.prompt([{ type: "text", text: planted() }, image]),
        () => session.reply(`Shall I ${planted()}?`).prompt("yes"),
        () => session.reply(`Because ${planted()}.`).edit("a.ts", planted(), planted()),
        () => session.write("a.ts", `${planted()}\n${planted()}\n`),
        () => session.call("Other", { [planted()]: [planted()] }, { output: planted() }),
        () => bash(session, "make", `${planted()} data:image/png;base64,PRIVATE0`),
      ];
      session.prompt(planted());
      while (steps.length > 0) steps.splice(below(steps.length), 1)[0]();
      for (const { text, level } of await share(session)) {
        for (const word of ["PRIVATE", path.basename(home), ...secrets.map((secret) => secret.slice(-20))]) {
          assert.equal(
            text.split("\n").find((line) => line.includes(word)),
            undefined,
            `seed ${seed}, ${level}`,
          );
        }
      }
    }
  });
});

describe("local paths in shared text", () => {
  const folders = {
    own: ["C:\\Users\\Zoë Li\\shop", "/app", "/home/al/shop"],
    others: ["/srv/client"],
    homes: ["C:/Users/Zoë Li", "/home/al"],
  };

  it("are removed in every spelling", () => {
    const remove = pathRemover(folders);
    for (const [text, expected] of [
      ["at C:\\Users\\Zoë Li\\shop\\a.ts:3", "at a.ts:3"],
      ['"c:\\\\users\\\\zoë li\\\\notes"', '"~\\\\notes"'],
      ["file:///c%3A/Users/Zo%C3%AB%20Li/shop/a.ts", "a.ts"],
      ["/mnt/c/Users/Zoë Li/shop /c/Users/Zoe\u0308 Li", ". ~"],
      ["projects/C--Users-Zo--Li-shop/x", "projects/[folder]/x"],
      ["cd ~/shop && ls $HOME/shop/lib /home/al/shop-2", "cd . && ls lib …/shop-2"],
      ["/srv/client/a.ts", "[another repository]/a.ts"],
      ["/app/a.ts, ./app/b.ts, /apple, example.com/app", "a.ts, ./app/b.ts, /apple, example.com/app"],
      ["It is in /home/a…", "It is in …"],
    ]) {
      assert.equal(remove(text), expected);
    }
  });

  it("come back in code only where the file has that very path", () => {
    const line = 'const logs = "/home/al/logs";';
    const shared = `+${pathRemover(folders, { isCode: true })(line)}`;
    const restored = (text: string) => pathRestorer(text)({ kind: "create", hunks: [{ lines: [shared] }] });
    assert.doesNotMatch(shared, /home/);
    assert.deepEqual(restored(line).hunks[0].lines, [`+${line}`]);
    assert.deepEqual(restored(line.replace("/al", "/bo")).hunks[0].lines, [shared]);
  });
});
