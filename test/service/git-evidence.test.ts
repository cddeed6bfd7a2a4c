import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { FileBlame } from "../../src/model/blame";
import { diagnosisText } from "../../src/report/terminal/diagnosis";
import { Git } from "../../src/repository/git";
import { commitHolding } from "../../src/repository/revisions";
import type { ServiceOptions } from "../../src/service/session-service";
import { gitStandIn, itWithShell, script, useRepositories } from "../support/git";
import { code, projectIn } from "../support/project";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";

const rewrite = (file: string, text: string) => ({ command: `cat > ${file} <<'END'\n${text}END` });

const linesOf = ({ ranges }: FileBlame) =>
  ranges.flatMap(({ start, end, sessionId }) =>
    Array.from({ length: end - start + 1 }, (_, i) => `${start + i} ${sessionId}`),
  );

describe("git's evidence", () => {
  const { open } = useServices();
  const repository = useRepositories();
  const WHOLE = ["3 rewriter", "4 editor", "5 pending"];

  /** A person's two lines; a session's rewrite that adds a third; an edit; and an edit that is not committed. */
  function project() {
    const made = repository();
    const { commit, session, write, home, cwd } = made;
    commit({ "a.js": code("mine") });
    commit({ "a.js": code("mine", "alsoMine") }, "2026-01-02");
    session("rewriter", (s) => s.call("Bash", rewrite("a.js", code("mine", "alsoMine", "third"))));
    session("editor", (s) => s.edit("a.js", code("third"), code("third", "fourth")));
    commit({ "a.js": code("mine", "alsoMine", "third", "fourth") }, "2026-10-02");
    session("pending", (s) => s.wait(3 * 86_400_000).edit("a.js", code("fourth"), code("fourth", "fifth")));
    write({ "a.js": code("mine", "alsoMine", "third", "fourth", "fifth") });
    const serve = (options: ServiceOptions = {}) => open(home, { runGit: true, workspace: [cwd], ...options });
    return { ...made, serve, file: made.at("a.js") };
  }

  function replaceByClone({ home, cwd, git, file }: ReturnType<typeof project>, ...options: string[]) {
    const text = fs.readFileSync(file);
    const origin = path.join(home, "origin");
    git("config", "uploadpack.allowFilter", "true");
    fs.renameSync(cwd, origin);
    fs.mkdirSync(cwd);
    git("clone", "-q", ...options, pathToFileURL(origin).href, ".");
    fs.writeFileSync(file, text);
  }

  async function everyAnswer({ serve, file, cwd }: ReturnType<typeof project>) {
    const service = await serve();
    return {
      blame: await service.blame(file),
      pending: await service.changeSet(cwd),
      committed: await service.changeSet(cwd, "HEAD"),
      survival: await service.survival({}, [cwd]),
      revisions: await service.revisions(cwd),
      names: await service.repositoryNames([file]),
    };
  }

  describe("when it is lacking", () => {
    itWithShell("leaves a rewrite's lines in doubt, says why, and is asked for again", async () => {
      const { serve, file, cwd, at } = project();
      const broken = put(at(".git/broken"), "");
      const standIn = await gitStandIn(
        `case "$*" in *" blame "*) [ -e "${broken}" ] && echo "fatal: bad pack" >&2 && exit 128;; esac`,
      );
      const service = await serve({ gitPath: standIn.path });
      const blame = await service.blame(file);
      assert.deepEqual(linesOf(blame), ["4 editor", "5 pending"]);
      const survival = await service.survival({}, [cwd]);
      for (const { warnings } of [blame, survival, await service.changeSet(cwd)])
        assert.match(String(warnings), /bad pack/);
      assert.equal(survival.agentLines, 2);

      fs.rmSync(broken);
      const mended = await service.blame(file);
      assert.deepEqual(linesOf(mended), WHOLE);
      assert.equal(mended.warnings, undefined);
      assert.equal((await service.survival({}, [cwd])).agentLines, 3);
    });

    it("says so of another user's repository, in blame and in doctor", async () => {
      const { serve, file, cwd } = project();
      const service = await serve();
      process.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = "1";
      const blame = await service.blame(file);
      assert.deepEqual(linesOf(blame), ["4 editor", "5 pending"]);
      assert.match(String(blame.warnings), /safe\.directory/);
      await assert.rejects(service.changeSet(cwd), /safe\.directory/);
      assert.match(diagnosisText(await service.doctor(), Infinity), /git cannot read it[^]*safe\.directory/);
    });

    it("says so of a git that is missing", async () => {
      const { serve, file, home } = project();
      const service = await serve();
      process.env.PATH = home;
      assert.match(String((await service.blame(file)).warnings), /not found/);
      assert.match(String((await service.doctor()).git?.problem), /not found/);
    });

    for (const [kind, option, found] of [
      ["shallow", "--depth=1", { isShallow: true, isPartial: false }],
      ["partial", "--filter=blob:none", { isShallow: false, isPartial: true }],
    ] as const) {
      it(`says so of a ${kind} clone, and fetches nothing`, async () => {
        const made = project();
        replaceByClone(made, option);
        const objects = made.git("count-objects", "-v");
        const service = await made.serve();
        const blame = await service.blame(made.file);
        assert.deepEqual(linesOf(blame), ["4 editor", "5 pending"]);
        assert.match(String(blame.warnings), new RegExp(`${kind} clone`));
        const { git } = await service.doctor();
        assert.deepEqual(git?.repositories, [{ root: made.cwd, ...found }]);
        assert.match(String(git.version), /^\d+\.\d+/);
        assert.equal(made.git("count-objects", "-v"), objects);
      });
    }

    it("is not missed before the first commit", async () => {
      const { home, cwd, session, write, at } = repository();
      session("s", (s) => s.call("Bash", rewrite("a.js", code("first"))));
      write({ "a.js": code("first") });
      const service = await open(home, { runGit: true });
      const blame = await service.blame(at("a.js"));
      assert.deepEqual(linesOf(blame), ["1 s"]);
      for (const { warnings } of [blame, await service.changeSet(cwd), await service.survival({}, [cwd])]) {
        assert.equal(warnings, undefined);
      }
    });
  });

  it("is the same under odd settings and variables", async () => {
    const made = project();
    made.git("mv", "a.js", "b.js");
    made.gitOn("2026-10-05", "commit", "-qm", "Rename, with ü");
    made.file = made.at("b.js");
    const usual = await everyAnswer(made);
    assert.deepEqual(linesOf(usual.blame), WHOLE);
    const settings = `
      [blame]\nignoreRevsFile = none\nshowEmail = true\nblankBoundary = true
      [color]\nui = always\ndiff = always\nstatus = always
      [diff]\nnoprefix = true\nmnemonicPrefix = true\nrenames = false\nrenameLimit = 1\ncontext = 9\norderFile = none
      interHunkContext = 9\nalgorithm = patience\nrelative = true
      [log]\nfollow = true\nshowRoot = false\ndecorate = full\ndate = relative\nabbrevCommit = true\nshowSignature = true
      [format]\npretty = fuller
      [i18n]\nlogOutputEncoding = UTF-16
      [status]\nbranch = true\nshort = true`;
    put(path.join(made.home, ".gitconfig"), settings);
    const elsewhere = scratch();
    Object.assign(process.env, {
      GIT_DIR: elsewhere,
      GIT_WORK_TREE: elsewhere,
      GIT_COMMON_DIR: elsewhere,
      GIT_OBJECT_DIRECTORY: elsewhere,
      GIT_INDEX_FILE: path.join(elsewhere, "index"),
      GIT_DIFF_OPTS: "-u9",
      GIT_GLOB_PATHSPECS: "1",
      GIT_TRACE: "1",
      LANGUAGE: "de",
    });
    assert.deepEqual(await everyAnswer(made), usual);
  });

  describe("runs no program that a repository names", () => {
    /** How to name it, and a plain git command that does run it. */
    const PROGRAMS: [settings: string[], plain: string[]][] = [
      [["core.fsmonitor"], ["status"]],
      [["filter.odd.clean"], ["diff"]],
      [["filter.odd.process"], ["diff"]],
      [["filter.it's=odd.clean"], ["diff"]],
      [["diff.odd.textconv"], ["blame", "HEAD", "--", "a.js"]],
      [["diff.odd.command", "diff.external"], ["diff"]],
    ];

    function withProgram() {
      const made = project();
      const mark = path.join(made.home, "ran");
      const program = script(path.join(made.home, "program"), `echo >> "${mark}"; exit 1`);
      /** The plain command shows that the repository is set up to run it. */
      async function assertOnlyRunBy(...plain: string[]) {
        const answers = await everyAnswer(made);
        assert.deepEqual(linesOf(answers.blame), WHOLE);
        assert.equal(fs.existsSync(mark), false);
        try {
          made.git(...plain);
        } catch {
          // The program fails, and git may fail with it.
        }
        assert.equal(fs.existsSync(mark), true);
        return answers;
      }
      return { ...made, program, assertOnlyRunBy };
    }

    for (const [settings, plain] of PROGRAMS) {
      itWithShell(settings.join(", "), async () => {
        const { git, at, program, assertOnlyRunBy } = withProgram();
        const filter = /^filter\.(.*)\./.exec(settings[0])?.[1];
        put(at(".git/info/attributes"), `* diff=odd filter=${filter ?? "none"}\n`);
        for (const setting of settings) git("config", setting, program);
        if (filter) git("config", `filter.${filter}.required`, "true");
        const { pending } = await assertOnlyRunBy(...plain);
        assert.equal(
          pending.warnings?.some((warning) => warning.includes(`filter "${filter}"`)),
          filter && true,
        );
      });
    }

    itWithShell("a hook", async () => {
      const { at, program, assertOnlyRunBy } = withProgram();
      fs.mkdirSync(at(".git/hooks"), { recursive: true });
      fs.copyFileSync(program, at(".git/hooks/post-index-change"));
      await assertOnlyRunBy("add", "a.js");
    });

    itWithShell("gpg and the pager", async () => {
      const { git, home, program, assertOnlyRunBy } = withProgram();
      const signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----";
      const signed = put(
        path.join(home, "commit"),
        git("cat-file", "commit", "HEAD").replace("\n\n", `\n${signature}\n\n`),
      );
      git("update-ref", "HEAD", git("hash-object", "-w", "-t", "commit", signed));
      git("config", "log.showSignature", "true");
      for (const setting of ["gpg.program", "core.pager", "pager.log"]) git("config", setting, program);
      await assertOnlyRunBy("log", "-1");
    });

    itWithShell("a submodule's filter", async () => {
      const { git, home, cwd, env, at, program, assertOnlyRunBy } = withProgram();
      fs.mkdirSync(at("sub"));
      const sub = projectIn(home, at("sub"), env);
      sub.git("init", "-q");
      sub.commit({ "b.js": "1\n", ".gitattributes": "* filter=odd\n" });
      git("add", "sub");
      sub.git("config", "filter.odd.clean", program);
      sub.write({ "b.js": "2\n" });
      await commitHolding(new Git(), cwd, ["sub"]);
      await assertOnlyRunBy("status");
    });

    itWithShell("a partial clone's way to fetch", async () => {
      const made = withProgram();
      replaceByClone(made, "--filter=blob:none");
      made.git("config", "remote.origin.uploadpack", made.program);
      assert.match(String((await (await made.serve()).blame(made.file)).warnings), /partial clone/);
      assert.equal(fs.existsSync(path.join(made.home, "ran")), false);
      assert.throws(() => made.git("blame", "a.js"));
      assert.equal(fs.existsSync(path.join(made.home, "ran")), true);
    });
  });

  itWithShell("takes few processes for many files, pending or committed", async () => {
    const { home, cwd, commit, session, write, at } = repository();
    const names = Array.from({ length: 40 }, (_, n) => `f${n}`);
    const files = (...more: string[]) => Object.fromEntries(names.map((name) => [name, code(name, ...more)]));
    commit(files());
    session("s", (s) => names.reduce((all, name) => all.call("Bash", rewrite(name, code(name, "added"))), s));
    write(files("added"));
    const standIn = await gitStandIn();
    const service = await open(home, { runGit: true, gitPath: standIn.path });
    async function assertFew(ask: () => Promise<FileBlame[]>) {
      const before = standIn.calls().length;
      assert.deepEqual((await ask()).map(linesOf), Array(names.length).fill(["2 s"]));
      assert.ok(standIn.calls().length - before <= 20, standIn.calls().slice(before).join("\n"));
    }
    await assertFew(async () => (await service.changeSet(cwd)).files);
    commit({}, "2026-10-02");
    await assertFew(async () => (await service.changeSet(cwd, "HEAD")).files);
    await assertFew(() => service.blameFiles(names.map(at)));
  });

  itWithShell("is not waited for by a first answer, which has the uncommitted lines", async () => {
    const { serve, file } = project();
    const standIn = await gitStandIn();
    const blame = await (await serve({ gitPath: standIn.path })).blame(file, { withoutHistory: true });
    assert.deepEqual(linesOf(blame), ["5 pending"]);
    assert.ok(!standIn.calls().some((call) => call.includes(" blame ")));
  });

  it("keeps a person's lines through a rename that is only staged", async () => {
    const { serve, git, at } = project();
    git("mv", "a.js", "b.js");
    assert.deepEqual(linesOf(await (await serve()).blame(at("b.js"))), WHOLE);
  });

  it("follows a commit in a linked worktree, in a service that stays open", async () => {
    const { home, env, git, commit } = repository();
    commit({ "a.js": code("mine") });
    const cwd = path.join(home, "linked");
    git("worktree", "add", "-q", "-b", "feature/x", cwd);
    const linked = projectIn(home, cwd, env);
    linked.session("s", (s) => s.call("Bash", rewrite("a.js", code("mine", "second"))));
    linked.write({ "a.js": code("mine", "second") });
    const service = await open(home, { runGit: true });
    assert.deepEqual(linesOf(await service.blame(path.join(cwd, "a.js"))), ["2 s"]);
    linked.commit({}, "2026-02-01");
    assert.deepEqual(linesOf(await service.blame(path.join(cwd, "a.js"))), []);
  });

  it("names a commit's files as that commit does, whichever branch is checked out", async () => {
    const { home, cwd, git, commit, session } = repository();
    const old = ["a", "b", "c", "d"];
    commit({ "old.js": code(...old) });
    git("checkout", "-qb", "side");
    session("s", (s) => s.edit("old.js", code("d"), code("d", "added")));
    const edited = commit({ "old.js": code(...old, "added") }, "2026-10-02");
    session("mover", (s) => s.wait(2 * 86_400_000).call("Bash", { command: "git mv old.js middle.js" }));
    git("mv", "old.js", "middle.js");
    commit({}, "2026-10-04");
    git("mv", "middle.js", "new.js");
    commit({}, "2026-10-05");
    const service = await open(home, { runGit: true });
    for (const branch of ["side", "main"]) {
      git("checkout", "-q", branch);
      for (const revision of ["main..side", edited]) {
        assert.deepEqual(
          (await service.changeSet(cwd, revision)).files.map(linesOf),
          [["5 s"]],
          `${revision} on ${branch}`,
        );
      }
    }
  });
});
