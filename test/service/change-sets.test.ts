import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { code, projectIn } from "../support/project";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";

describe("changes by session", () => {
  const { open } = useServices();

  function project() {
    const home = scratch();
    const cwd = path.dirname(put(path.join(home, "app/.gitignore"), "*.log\n"));
    const made = projectIn(home, cwd, isolatedEnvironment(home, home));
    made.git("init", "-qb", "main");
    const changeSet = async (revision?: string) => (await open(home, { runGit: true })).changeSet(cwd, revision);
    const shares = async (revision?: string) =>
      (await changeSet(revision)).files.flatMap(({ label, status, shares: parts }) =>
        parts.map(
          ({ sessionId, formattingOnly, added, removed }) =>
            `${label} ${status} ${sessionId ?? (formattingOnly ? "formatting" : "none")} +${added} -${removed}`,
        ),
      );
    return { ...made, home, cwd, changeSet, shares, at: (name: string) => path.join(cwd, name) };
  }

  it("tell two sessions and a person apart in one file, staged or not", async () => {
    const { commit, session, write, git, shares, changeSet } = project();
    commit({ "a.js": code("a", "b", "c", "d", "e", "f") });
    session("one", (s) => s.edit("a.js", code("a"), code("first")));
    session("two", (s) => s.edit("a.js", code("b", "c", "d"), code("b", "d")).write("new.js", code("fresh")));
    session("refused", (s) => s.edit("a.js", code("f"), "", { error: "String not found" }));
    write({ "a.js": code("first", "b", "d", "e", "f") });
    git("add", "a.js");
    write({ "a.js": code("first", "b", "d", "e", "mine"), "new.js": code("fresh"), "run.log": "ignored\n" });
    assert.deepEqual(await shares(), [
      "a.js modified one +1 -1",
      "a.js modified two +0 -1",
      "a.js modified none +1 -1",
      "new.js added two +1 -0",
    ]);
    const [{ ranges }] = (await changeSet()).files;
    assert.deepEqual(
      ranges.map(({ start, end, sessionId, prompt }) => [start, end, sessionId, prompt]),
      [[1, 1, "one", "Task of one"]],
    );
  });

  it("tell formatting from a person's change, and do not charge it to the lines' author", async () => {
    const { commit, session, write, shares } = project();
    const written = "const greeting = makeGreeting('good morning', name)\n";
    session("one", (s) => s.write("a.js", written));
    commit(
      {
        "a.js": written,
        "b.js": "send(first, 'x')\nrun(1)\nsay('a b')\n",
        "c.py": "if ready:\n    stop()\n    go()\n",
      },
      "2026-10-02",
    );
    write({
      "a.js": 'const greeting = makeGreeting(\n  "good morning",\n  name,\n);\n\n',
      "b.js": 'send(first, "x");\nrun(2);\nsay("a  b");\n',
      "c.py": "if ready:\n    stop()\ngo()\n",
    });
    assert.deepEqual(await shares(), [
      "a.js modified formatting +5 -1",
      "b.js modified formatting +1 -1",
      "b.js modified none +2 -2",
      "c.py modified none +1 -1",
    ]);
  });

  it("do not charge a blank line to the session whose committed lines stand around it", async () => {
    const { commit, session, write, shares } = project();
    session("one", (s) => s.write("a.js", `${code("a", "b")}\n${code("c")}`));
    commit({ "a.js": `${code("a", "b")}\n${code("c")}` }, "2026-10-02");
    write({ "a.js": `${code("a")}\n${code("b")}\n\n${code("c")}` });
    assert.deepEqual(await shares(), ["a.js modified formatting +2 -0"]);
  });

  it("give a removed line to the edit that replaced a part of it", async () => {
    const { commit, session, write, shares } = project();
    commit({ "a.js": "const limit = computeLimit(20);\r\nrun();\r\n" });
    session("one", (s) => s.edit("a.js", "computeLimit(20)", "computeLimitPerMinute(settings)"));
    write({ "a.js": "const limit = computeLimitPerMinute(settings);\r\nrun();\r\n" });
    assert.deepEqual(await shares(), ["a.js modified one +1 -1"]);
  });

  it("stay one session's where git and the edit take different ones of two equal lines for new", async () => {
    const { commit, session, write, shares } = project();
    const block = (name: string) => `@Test\nvoid ${name}() {\n  ${code(name)}}\n`;
    const [one, both] = [block("first"), `${block("first")}\n${block("second")}`];
    const files = ["a.java", "b.java"];
    commit({ "a.java": one, "b.java": block("second") });
    const [end, start] = [`${code("first")}}`, `void second() {\n  ${code("second")}`];
    session("one", (s) =>
      s
        .edit("a.java", end, `${end}\n\n${block("second").trimEnd()}`)
        .edit("b.java", start, `void first() {\n  ${end}\n\n@Test\n${start}`),
    );
    write(Object.fromEntries(files.map((name) => [name, both])));
    assert.deepEqual(
      await shares(),
      files.map((name) => `${name} modified one +5 -0`),
    );
  });

  it("do not charge a session whose work is committed with a person's later changes", async () => {
    const { commit, session, write, shares } = project();
    commit({ "a.js": code("a", "twice", "b", "twice") });
    session("old", (s) => s.edit("a.js", code("a", "twice"), code("a", "kept")));
    commit({ "a.js": code("a", "kept", "b", "twice") }, "2026-10-02");
    write({ "a.js": `${code("a")}  ${code("kept", "b")}` });
    assert.deepEqual(await shares(), ["a.js modified formatting +1 -1", "a.js modified none +0 -1"]);
  });

  it("know deleted files and folders, and moves that are staged or not", async () => {
    const { commit, session, git, shares, at } = project();
    commit(Object.fromEntries(["a", "b", "c", "d", "old/e"].map((name) => [`${name}.js`, code(name)])));
    session("one", (s) => s.call("Bash", { command: "rm a.js && rm -r old && mv c.js moved.js" }));
    for (const name of ["a.js", "b.js", "old"]) fs.rmSync(at(name), { recursive: true });
    fs.renameSync(at("c.js"), at("moved.js"));
    git("mv", "d.js", "staged.js");
    assert.deepEqual(await shares(), [
      "a.js deleted one +0 -1",
      "b.js deleted none +0 -1",
      "moved.js renamed one +0 -0",
      "old/e.js deleted one +0 -1",
      "staged.js renamed none +0 -0",
    ]);
  });

  it("cover a commit, and a branch from where it left its base", async () => {
    const { commit, session, git, shares } = project();
    const first = commit({ "a.js": code("a") });
    git("switch", "-qc", "topic");
    session("one", (s) => s.write("b.js", code("b")));
    session("two", (s) => s.edit("a.js", code("a"), code("changed")));
    commit({ "b.js": code("b") }, "2026-10-02");
    commit({ "a.js": code("changed") }, "2026-10-03");
    git("switch", "-q", "main");
    commit({ "later.js": code("later") }, "2026-10-04");
    assert.deepEqual(await shares("topic~"), ["b.js added one +1 -0"]);
    for (const range of ["main..topic", "main...topic", "..topic"]) {
      assert.deepEqual(await shares(range), ["a.js modified two +1 -1", "b.js added one +1 -0"]);
    }
    assert.deepEqual(await shares(first), [".gitignore added none +1 -0", "a.js added none +1 -0"]);
  });

  it("work before the first commit, with odd names, binary files and lines that look like a patch", async () => {
    const { commit, write, git, shares } = project();
    const names = ["größe b.txt", ...(process.platform === "win32" ? [] : ['q"\t.txt'])];
    const files = (text: string) => Object.fromEntries(names.map((name) => [name, text]));
    write({ ...files("-- a/x\nend"), "a.png": "PNG\0" });
    git("add", "a.png", ".gitignore");
    const added = names.map((name) => `${name} added none +2 -0`);
    assert.deepEqual(await shares(), [".gitignore added none +1 -0", "a.png added none +0 -0", ...added]);
    commit({});
    write({ ...files("++ b/x\rdiff --git a/y b/y\nlast\n"), "a.png": "PNG\0\0" });
    const modified = names.map((name) => `${name} modified none +2 -2`);
    assert.deepEqual(await shares(), ["a.png modified none +0 -0", ...modified]);
  });

  it("never take a revision for an option, and need git", async () => {
    const { commit, changeSet, home, cwd, at } = project();
    commit({});
    for (const revision of [`--output=${at("x")}`, `HEAD..--output=${at("x")}`, "--all", "HEAD\nHEAD", "HEAD^{tree}"]) {
      await assert.rejects(changeSet(revision), /names no commit/);
    }
    assert.equal(fs.existsSync(at("x")), false);
    await assert.rejects((await open(home, { runGit: true })).changeSet(home), /not in a git repository/);
    await assert.rejects((await open(home, { runGit: false })).changeSet(cwd), /not in a git repository/);
  });
});
