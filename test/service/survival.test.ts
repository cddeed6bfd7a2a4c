import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { loadSurvival } from "../../src/extension/analytics/load-survival";
import type { Survival } from "../../src/model/analytics/insights";
import { MOST_ROWS } from "../../src/report/analytics/analytics-report";
import { survivalText } from "../../src/report/terminal/survival";
import { Git } from "../../src/repository/git";
import { ClaudeSession } from "../support/claude";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";

/** A telling line for each letter. */
const code = (letters: string) =>
  letters.replace(/./g, (letter) => `const ${letter.repeat(12)} = compute("${letter.repeat(12)}");\n`);
const counts = ({ written, surviving, notOnThisBranch }) => [written, surviving, notOnThisBranch];
const table = (rows) => Object.fromEntries(rows.map((row) => [row.key, counts(row)]));

/** What the analytics page is sent in a window on `folder`. */
const onPage = (service, folder: string, query) =>
  loadSurvival(service, [folder], query, () => undefined) as Promise<{ survival?: Survival; reason?: string }>;

describe("what lasted", () => {
  const { open } = useServices();

  /** A person committed two lines in January. Sessions work on October 1st, an hour apart, and commits follow a day later. */
  function project(hasGit = true) {
    const home = scratch();
    const cwd = path.join(home, "app");
    let [day, hour] = ["2026-01-01", 10];
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
        cwd,
        env: {
          ...isolatedEnvironment(home, home),
          GIT_COMMITTER_DATE: `${day}T00:00:00Z`,
          GIT_AUTHOR_DATE: `${day}T00:00:00Z`,
        },
        stdio: "pipe",
      });
    const save = (name: string, text: string) => put(path.join(cwd, name), text);
    const commit = () => [git("add", "."), git("commit", "-qm", "Work")];
    save("mine.js", code("yz"));
    if (hasGit) {
      git("init", "-qb", "main");
      commit();
    }
    day = "2026-10-02";
    const session = (id: string, branch = "main") =>
      new ClaudeSession({ id, cwd, branch, start: `2026-10-01T${hour++}:00:00.000Z` }).prompt(`Task ${id}`);
    const serve = () => open(home, { runGit: true });
    return { home, cwd, git, save, commit, session, serve, survival: async () => (await serve()).survival({}, [cwd]) };
  }

  for (const hasGit of [true, false]) {
    it(`counts by session, agent, model and folder ${hasGit ? "with" : "without"} git`, async () => {
      const { home, cwd, save, session, serve } = project(hasGit);
      session("one")
        .write("src/a.js", `${code("ab")}\n${code("cde")}`)
        .edit("src/a.js", code("e"), code("f"))
        .save(home);
      const input = { file_path: `${cwd}/src/a.js`, old_string: code("a"), new_string: code("gh") };
      const call = { type: "tool_use", id: "call", name: "Edit", input };
      const result = { type: "tool_result", tool_use_id: "call", content: "ok" };
      session("two").assistant([call], { model: "unheard-of" }).prompt([result]).save(home);
      // Of one's a, b, c, d and f, two took a and a person d.
      save("src/a.js", `${code("ghb")}\n${code("cxf")}`.replaceAll("\n", "\r\n"));
      const service = await serve();
      const all = await service.survival({}, [cwd]);
      assert.deepEqual([...counts(all), all.share, all.lines, all.agentLines], [7, 5, 0, 5 / 7, 8, 5]);
      assert.deepEqual(table(all.bySession), { one: [5, 3, 0], two: [2, 2, 0] });
      assert.deepEqual(table(all.byAgent), { "claude-code": [7, 5, 0] });
      assert.deepEqual(table(all.byModel), { "claude-sonnet-4-5": [5, 3, 0], "unheard-of": [2, 2, 0] });
      assert.deepEqual(all.byFolder, [
        { label: "src", path: `${cwd}/src`, lines: 6, agentLines: 5 },
        { label: ".", path: cwd, lines: 2, agentLines: 0 },
      ]);
      // Two responses at $3, $0.30, $3.75 and $15 a million, for three lines. The other model has no price.
      const perLine = (2 * (10 * 3 + 100 * 0.3 + 20 * 3.75 + 5 * 15)) / 1e6 / 3;
      assert.equal(all.costPerSurvivingLine?.toFixed(9), perLine.toFixed(9));
      assert.equal(all.bySession[1].costPerSurvivingLine, undefined);
      assert.match(survivalText(all), /Still in the working tree +71\.4% \(5 of 7 lines\)/);
      const two = await service.survival("two", [cwd]);
      assert.deepEqual([...counts(two), two.agentLines], [2, 2, 0, 2]);
    });
  }

  it("counts only the lines of the chosen requests, and their cost", async () => {
    const { home, cwd, save, session, serve } = project();
    session("one").write("a.js", code("abc")).checkout("tax").wait(60_000).write("b.js", code("de")).save(home);
    save("a.js", code("ab"));
    save("b.js", code("de"));
    const service = await serve();
    const lasted = (filter) => service.survival(filter, [cwd]);
    assert.deepEqual(counts(await lasted({ branch: "main" })), [3, 2, 0]);
    assert.deepEqual(counts(await lasted({ branch: "tax" })), [2, 2, 0]);
    const later = await lasted({ since: "2026-10-01T10:01:00Z" });
    assert.deepEqual([...counts(later), later.agentLines], [2, 2, 0, 2]);
    assert.equal(later.costPerSurvivingLine, (await service.analytics({ branch: "tax" })).costUsd / 2);
  });

  it("traces each session in its own repository, and says which have none", async () => {
    const { home, cwd, git, save, session, serve } = project();
    const blog = path.join(home, "blog");
    git("init", "-q", blog);
    session("here").write("a.js", code("ab")).save(home);
    save("a.js", code("ab"));
    new ClaudeSession({ id: "there", cwd: blog }).prompt("Post").write("b.js", code("cde")).save(home);
    put(path.join(blog, "b.js"), code("c"));
    new ClaudeSession({ id: "gone", cwd: "/nowhere/shop" }).prompt("Cart").write("c.js", code("f")).save(home);
    const service = await serve();
    const pageSays = (query) => onPage(service, cwd, query);

    const there = (await pageSays({ sessionId: "there" })).survival;
    assert.deepEqual([...counts(there), there.lines], [3, 1, 0, 1]);
    assert.deepEqual(table((await pageSays({})).survival.bySession), { here: [2, 2, 0] });
    const all = (await pageSays({ scope: "all" })).survival;
    assert.deepEqual(table(all.bySession), { here: [2, 2, 0], there: [3, 1, 0] });
    assert.match(survivalText(all), /Left out: 1 session with no checkout/);
    assert.match((await pageSays({ sessionId: "gone" })).reason, /No checkout of this work was found/);
    assert.match(survivalText(await service.survival("gone", [cwd])), /No checkout of this work was found/);
  });

  it("keeps the sessions that lost most in reach, however many others lasted", async () => {
    const { home, cwd, save, serve } = project(false);
    for (let n = 0; n <= MOST_ROWS; n++) {
      const text = `const value${n} = computeTheValue(${n});\n`;
      new ClaudeSession({ id: `kept-${n}`, cwd }).prompt("Keep").write(`${n}.js`, text).save(home);
      save(`${n}.js`, text);
    }
    new ClaudeSession({ id: "lost", cwd }).prompt("All in vain").write("gone.js", code("abc")).save(home);
    const { survival } = await onPage(await serve(), cwd, {});
    assert.deepEqual(table(survival.bySession).lost, [3, 0, 0]);
    assert.match(survivalText(survival), /^SESSION THAT LOST MOST .*\nAll in vain +3 +0 +3 /m);
  });

  it("counts a line once, however it was rewritten, and not one that was only carried along", async () => {
    const { home, save, session, survival } = project();
    const rewrite = (name: string, text: string) => ({ command: `cat > ${name} <<'END'\n${text}END` });
    session("one")
      .call("Bash", rewrite("a.js", code("abc")))
      .call("Bash", rewrite("a.js", code("abd")))
      .edit("a.js", 'compute("dddddddddddd")', "somethingElseAltogether()")
      .call("Bash", rewrite("mine.js", code("yze")))
      .write("scratch.js", code("fg"))
      .write("tmp/scratch.js", code("hi"))
      .call("Bash", { command: "rm scratch.js && rm -r tmp" })
      .save(home);
    save("a.js", `${code("ab")}const dddddddddddd = somethingElseAltogether();\n`);
    save("mine.js", code("yze"));
    assert.deepEqual(counts(await survival()), [4, 4, 0]);
  });

  it("follows renames, and counts a deleted file as lost", async () => {
    const { home, git, save, commit, session, survival } = project();
    const one = session("one").write("a.js", code("ab")).write("c.js", code("cd")).write("gone.js", code("efg"));
    one.call("Bash", { command: "mv a.js b.js" }).save(home);
    save("b.js", code("ab"));
    save("c.js", code("cd"));
    commit();
    git("mv", "c.js", "d.js");
    commit();
    assert.deepEqual(counts(await survival()), [7, 4, 0]);
  });

  it("leaves out files that are outside, ignored, binary or generated", async () => {
    const { home, save, session, survival } = project();
    const one = session("one").write(`${home}/plan.md`, code("a")).write("out/gone.js", code("b"));
    const files = {
      "out/a.js": "",
      "yarn.lock": "",
      "api.js": "",
      "b.bin": "\0",
      "c.js": "// @generated\n",
      "d.js": "",
    };
    for (const [name, head] of Object.entries(files)) one.write(save(name, head + code("c")), head + code("c"));
    one.save(home);
    save(".gitignore", "out/\n");
    save(".gitattributes", "api.js linguist-generated\n");
    const all = await survival();
    assert.deepEqual([...counts(all), all.lines], [1, 1, 0, 5]);
  });

  it("tells unmerged work from discarded work, whether or not its branch is left", async () => {
    const { home, cwd, git, save, commit, session, serve } = project();
    const branches = { open: "ab", deleted: "cde", squashed: "fghi", reverted: "jk" };
    for (const [name, letters] of Object.entries(branches)) {
      // One of them made its branch only after it had begun.
      session(name, name === "open" ? "main" : name)
        .write(`${name}.js`, code(letters))
        .save(home);
      git("checkout", "-qb", name);
      save(`${name}.js`, code(letters));
      commit();
      git("checkout", "-q", "main");
    }
    for (const name of ["squashed", "reverted"]) {
      git("merge", "--squash", name);
      commit();
    }
    save("squashed.js", code("fgh"));
    git("rm", "-q", "reverted.js");
    commit();
    git("branch", "-D", "deleted", "squashed");
    session("dropped").write("dropped.js", code("l")).save(home);
    const service = await serve();
    const expected = {
      open: [0, 0, 2],
      deleted: [0, 0, 3],
      squashed: [4, 3, 0],
      reverted: [2, 0, 0],
      dropped: [1, 0, 0],
    };
    assert.deepEqual(table((await service.survival({}, [cwd])).bySession), expected);
    git("branch", "-D", "open");
    assert.deepEqual(counts(await service.survival("open", [cwd])), [2, 0, 0]);
  });

  it("reports progress, and reads only a changed file again, also in another service", async () => {
    const { home, cwd, save, session } = project();
    session("one")
      .write(save("a.js", code("ab")), code("ab"))
      .write(save("b.js", code("cd")), code("cd"))
      .save(home);
    const options = { runGit: true, store: scratch() };
    const service = await open(home, options);
    const first = service.survival();
    let progress;
    while (!progress?.total && !(await Promise.race([first, setImmediate()])))
      progress = await service.survivalProgress();
    assert.equal(progress?.total, 3);
    assert.deepEqual(counts(await first), [4, 4, 0]);
    assert.equal(await service.survivalProgress(), undefined);

    const changed = save("a.js", code("a"));
    const [read, { readFile }] = [[] as unknown[], fs.promises];
    const spy = (file, encoding) => (read.push(file), readFile(file, encoding));
    Object.assign(fs.promises, { readFile: spy });
    try {
      assert.deepEqual(counts(await (await open(home, options)).survival({}, [cwd])), [4, 3, 0]);
    } finally {
      Object.assign(fs.promises, { readFile });
    }
    assert.deepEqual(
      read.filter((file) => String(file).startsWith(cwd)),
      [changed],
    );
  });

  it("does not take the output of a git that failed for the whole", async () => {
    const { cwd } = project();
    const args = ["rev-parse", "HEAD", "no-such-branch"];
    await assert.rejects(new Git().run(cwd, args), { kind: "failed" });
  });
});
