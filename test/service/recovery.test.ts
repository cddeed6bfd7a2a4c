import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import type { SessionService } from "../../src/service/session-service";
import { ClaudeSession, REJECTION, uuid } from "../support/claude";
import { projectIn } from "../support/project";
import { editOf, readWhole } from "../support/recorded-edits";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";
import { stageShop } from "../support/shop";

const ONE = "\tone\n-\n-\n-\nend\n";
const TWO = ONE.replace("one", "two");
const THREE = ONE.replace("one", "three");

/** Oldest first. */
async function textsOf(service: SessionService, file: string) {
  const { versions } = await service.recoveredVersions(file);
  return Promise.all(versions.reverse().map(({ version }) => service.recoveredText(file, version)));
}

describe("the versions of a file", () => {
  const { open } = useServices();
  let home: string, cwd: string, session: ClaudeSession;
  const run = (command: string) => session.call("Bash", { command });
  /** With no record of the text that it was made in. */
  const blindEdit = (text: string, from: string, to: string) => editOf(session, "a.go", text, [from, to], false);
  const project = () => projectIn(home, cwd, isolatedEnvironment(home, scratch()));
  function serve() {
    session.save(home);
    return open(home, { runGit: true });
  }
  const texts = async (name = "a.go") => textsOf(await serve(), path.join(cwd, name));

  beforeEach(() => {
    home = scratch();
    cwd = path.join(home, "app");
    fs.mkdirSync(cwd);
    session = new ClaudeSession({ cwd }).prompt("Count");
  });

  it("are what was written and what was found, with equal texts in a row as one", async () => {
    readWhole(session.write("a.go", ONE), "a.go", ONE);
    editOf(session.prompt("Go on"), "a.go", TWO, ["two", "one"]);
    const { versions } = await (await serve()).recoveredVersions(path.join(cwd, "a.go"));
    assert.deepEqual(
      versions.map(({ origin, reason }) => `${origin} ${reason?.prompt}`),
      ["made Go on", "found undefined", "made Count"],
    );
    assert.equal(versions[0].version, versions[2].version);
    assert.deepEqual(await texts(), [ONE, TWO, ONE]);
  });

  it("leave out failed, rejected and unanswered edits", async () => {
    session.write("a.go", ONE).edit("a.go", "one", "x", { error: "No" }).edit("a.go", "one", "y", { error: REJECTION });
    blindEdit(ONE, "one", "two").edit("a.go", "end", "z", { answered: false });
    blindEdit(TWO, "two", "three");
    assert.deepEqual(await texts(), [ONE, TWO]);
  });

  const between: Record<string, [() => unknown, boolean]> = {
    "a command that only looks": [() => run("git diff | head && go test ./... 2>&1"), true],
    "a to-do list": [() => session.call("TodoWrite", {}), true],
    "an edit of another file": [() => session.edit("b.go"), true],
    "a formatter": [() => run("gofmt -w ."), false],
    "a command in the background": [() => session.call("Bash", { command: "ls", run_in_background: true }), false],
    "an unknown tool": [() => session.call("mcp__ide__format", {}), false],
    "a prompt": [() => session.prompt("Go on"), false],
  };
  for (const [name, [act, holds]] of Object.entries(between)) {
    it(`${holds ? "follow" : "do not follow"} an edit with no original past ${name}`, async () => {
      session.write("a.go", ONE);
      act();
      blindEdit(ONE, "one", "two");
      assert.deepEqual(await texts(), holds ? [ONE, TWO] : [ONE]);
      const { unknownWrites } = await (await serve()).recoveredVersions(path.join(cwd, "a.go"));
      assert.equal(unknownWrites, holds ? 0 : 1);
    });
  }

  const proofs = {
    "a later read": () => readWhole(session.prompt("Look"), "a.go", THREE),
    "the disk": () => put(path.join(cwd, "a.go"), THREE),
    "a commit": () => {
      project().git("init", "-q");
      project().commit({ "a.go": THREE });
      fs.rmSync(path.join(cwd, "a.go"));
    },
  };
  for (const [name, prove] of Object.entries(proofs)) {
    it(`count doubtful edits that ${name} bears out`, async () => {
      session.write("a.go", ONE).prompt("Two");
      blindEdit(ONE, "one", "two").prompt("Three");
      blindEdit(TWO, "two", "three");
      prove();
      assert.deepEqual(await texts(), [ONE, TWO, THREE]);
    });
  }

  it("take no proof from a text that the edits only led back to", async () => {
    session.write("a.go", ONE).prompt("Try it");
    blindEdit(ONE, "one", "two");
    blindEdit(TWO, "two", "one");
    put(path.join(cwd, "a.go"), ONE);
    assert.deepEqual(await texts(), [ONE]);
  });

  it("take no proof from a merge for edits that were made on another text", async () => {
    new ClaudeSession({ id: uuid("other"), cwd, start: "2026-09-01T00:00:00Z" }).write("a.go", ONE).save(home);
    blindEdit(ONE.replace("end", "other"), "one", "two");
    blindEdit(TWO.replace("end", "other"), "two", "three");
    readWhole(run("git merge main"), "a.go", THREE);
    assert.deepEqual(await texts(), [ONE, THREE]);
  });

  it("go back from a read to the text before the edits", async () => {
    blindEdit(ONE, "one", "two");
    readWhole(blindEdit(TWO, "two", "three"), "a.go", THREE);
    assert.deepEqual(await texts(), [ONE, TWO, THREE]);
  });

  it("drop what a hook is seen to have spoilt", async () => {
    const formatted = THREE.replace("end", "End");
    session.write("a.go", ONE);
    blindEdit(ONE, "one", "two");
    editOf(session, "a.go", TWO.replace("end", "End"), ["two", "three"]);
    const found = await texts();
    assert.deepEqual([found.includes(TWO), found.at(-1)], [false, formatted]);
  });

  it("follow shell commands that say all they did", async () => {
    run("mkdir -p x && cat > a.go <<'EOF'\none\nEOF");
    run("sed -i 's/one/two/' a.go");
    run("echo three >> a.go");
    run("gofmt -w . && echo four >> a.go");
    assert.deepEqual(await texts(), ["one\n", "two\n", "two\nthree\n"]);
  });

  it("lose the newline after removed text at the end of a file, as the tool does", async () => {
    const structuredPatch = [{ oldStart: 1, newStart: 1, lines: [" a", " ", "-b"] }];
    session.edit("a.go", "b", "", {
      result: { oldString: "b", newString: "", originalFile: "a\n\nb\n", structuredPatch },
    });
    assert.deepEqual(await texts(), ["a\n\nb\n", "a\n\n"]);
  });

  it("include those under an earlier name, and of a worktree that is gone", async () => {
    project().git("init", "-q");
    project().commit({ "README.md": "App\n" });
    const worktree = path.join(cwd, ".claude/worktrees/try");
    const attempt = new ClaudeSession({ id: uuid("try"), cwd: worktree, start: "2026-09-01T00:00:00Z" });
    attempt.write("a.go", THREE).save(home);
    run(`git worktree add ${worktree}`);
    session.write("old.go", ONE);
    editOf(run("mv old.go a.go"), "a.go", ONE, ["one", "two"]);
    assert.deepEqual(await texts(), [THREE, ONE, TWO]);
    assert.deepEqual(await texts("old.go"), [ONE]);
    const gone = await (await serve()).goneFiles(cwd);
    assert.deepEqual(
      gone.map((file) => path.relative(cwd, file.path)),
      ["a.go", "old.go"],
    );
  });

  it("get back the carriage returns that the agent dropped, also for a file that only git has", async () => {
    const [one, two] = [ONE, TWO].map((text) => text.replaceAll("\n", "\r\n"));
    project().git("init", "-q");
    project().git("config", "core.autocrlf", "false");
    project().commit({ "a.go": one });
    editOf(session, "a.go", one, ["one", "two"]);
    assert.deepEqual(await texts(), [one, two]);
    fs.rmSync(path.join(cwd, "a.go"));
    assert.deepEqual(await texts(), [one, two]);
  });

  it("leave out a text whose line endings or byte order mark are in doubt", async () => {
    editOf(session, "a.go", ONE, ["one", "two"]);
    put(path.join(cwd, "a.go"), "mixed\r\nendings\n");
    readWhole(session, "b.go", ONE);
    put(path.join(cwd, "b.go"), `\uFEFF${ONE}`);
    assert.deepEqual([await texts(), await texts("b.go")], [[], []]);
  });

  it("leave out redacted text, unless the file really has those lines", async () => {
    const redacted = `${ONE}key = "REDACTED"\n`;
    session.write("a.go", redacted).write("b.go", "caf\uFFFD\n");
    assert.deepEqual([await texts(), await texts("b.go")], [[], []]);
    put(path.join(cwd, "a.go"), 'key = "REDACTED"\n');
    assert.deepEqual(await texts(), [redacted]);
  });

  it("leave out text that was masked to be shared", async () => {
    session.write("a.go", `${ONE}key = "[masked]"\n`).write("b.go", `${ONE}root = "[path:1a2b3]/x"\n`);
    assert.deepEqual([await texts(), await texts("b.go")], [[], []]);
  });

  it("are refused for a folder, also one that is gone", async () => {
    session.write("lib/a.go", ONE);
    await assert.rejects(texts("lib"), /lib was a folder/);
    await assert.rejects(texts("."), /is a folder/);
  });

  it("are texts that git has too, for four real agents that committed after each session", async () => {
    const { home, folder, git } = stageShop();
    const service = await open(home, { runGit: true });
    for (const name of ["scripts/report.py", "api/orders.go"]) {
      const { versions } = await service.recoveredVersions(path.join(folder, name));
      const commits = git(["rev-list", "--all", "--", name]).trim().split("\n");
      const ids = new Set(commits.map((commit) => git(["rev-parse", `${commit}:${name}`]).slice(0, 10)));
      const uncommitted = versions.filter(({ version }) => !ids.has(version)).map(({ agent }) => agent);
      // The person changed one of Gemini's texts before committing it.
      assert.deepEqual(uncommitted, name === "api/orders.go" ? ["gemini-cli"] : []);
      assert.equal(new Set(versions.map(({ agent }) => agent)).size, 4);
    }
  });
});
