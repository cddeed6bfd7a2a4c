// Random histories, played forward with every line's author known, then blamed through the service.
import assert from "node:assert/strict";
import path from "node:path";
import { ClaudeSession, REJECTION } from "../support/claude";
import { useRepositories } from "../support/git";
import { type Random, seeded } from "../support/random";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";
import { TimedProject } from "../support/timed-project";
import { hunksOf } from "../../src/model/changes";

const COMMON = ["}", "return result;", "if (error) {", "break;"];

class History {
  lines: { text: string; author?: string; isCommon?: boolean }[] = [];
  readonly sessions: ClaudeSession[] = [];
  name = "first.ts";
  private made = 0;
  private lineEnd = "\n";

  constructor(
    private readonly random: Random,
    readonly cwd: string,
    private readonly seed: number,
  ) {}

  get text() {
    return this.lines.map(({ text }) => text + this.lineEnd).join("");
  }

  get file() {
    return path.join(this.cwd, this.name);
  }

  step() {
    const { pick, below } = this.random;
    const action = pick(["edit", "edit", "edit", "person", "person", "rewrite", "failed", "rename", "format"]);
    if (action === "person") this.change(undefined);
    else if (action === "format") {
      this.lineEnd = pick(["\n", "\r\n"]);
      const indent = pick(["", "\t", "    "]);
      for (const line of this.lines) line.text = indent + line.text.trim().replace(/ *= */, pick(["=", " = "]));
    } else if (action === "rename") {
      const from = this.name;
      this.name = `name${this.made++}.ts`;
      this.agent().call("Bash", { command: `${pick(["mv", "git mv"])} ${from} ${this.name}` });
    } else if (action === "failed") {
      // The person then types the same text.
      const before = this.text;
      this.change(undefined);
      this.agent().edit(this.name, before, this.text, { error: below(2) ? REJECTION : "No match" });
    } else this.agentChange(action === "rewrite");
  }

  agentChange(isRewrite: boolean) {
    const [session, before] = [this.agent(), this.text];
    this.change(session.id);
    const [file_path, content] = [this.file, this.text];
    const structuredPatch = hunksOf({ kind: "update", before, after: content });
    const result = { type: "update", originalFile: before, content, structuredPatch: isRewrite ? [] : structuredPatch };
    if (before === "") session.write(this.name, content);
    else if (isRewrite) session.call("Write", { file_path, content }, { result });
    else session.call("Edit", { file_path }, { result: { structuredPatch } });
  }

  private agent() {
    const start = new Date(Date.UTC(2026, 0, 1, this.sessions.length)).toISOString();
    this.sessions.push(
      new ClaudeSession({ id: `s${this.seed}-${this.sessions.length}`, cwd: this.cwd, start }).prompt("Go on"),
    );
    return this.sessions.at(-1);
  }

  /** Replaces a few lines. A common line stands between two of its author's own, as in code. */
  private change(author: string | undefined) {
    const { below, pick } = this.random;
    const own = () => ({ text: `const value${this.made} = computeTheNextPart(${this.made++});`, author });
    const [at, count] = [below(this.lines.length + 1), below(3)];
    // Typing a line again where it stood changes nothing, so it would have two right answers.
    const near = this.lines.slice(Math.max(0, at - 1), at + count + 1).map(({ text }) => text.trim());
    const fresh = COMMON.filter((text) => !near.includes(text));
    const added = Array.from({ length: 1 + below(4) }, () =>
      below(3) === 0 ? [own(), { text: pick(fresh), author, isCommon: true }, own()] : [own()],
    );
    this.lines.splice(at, count, ...added.flat());
  }
}

describe("blame of a random history of edits, renames and reformatting", () => {
  const { open } = useServices();

  it("is never wrong about a distinctive line, and seldom about a common one", async () => {
    const home = scratch();
    const histories = Array.from({ length: 60 }, (_, seed) => {
      const history = new History(seeded(seed), path.join(home, `project${seed}`), seed);
      history.agentChange(true);
      for (let step = 0; step < 14; step++) history.step();
      put(history.file, history.text);
      for (const session of history.sessions) session.save(home);
      return history;
    });
    const service = await open(home);
    const [own, common] = [0, 1].map(() => ({ all: 0, missed: 0, wrong: 0 }));
    for (const { file, lines } of histories) {
      const { ranges } = await service.blame(file);
      lines.forEach(({ author, isCommon }, i) => {
        const given = ranges.find(({ start, end }) => start <= i + 1 && i < end)?.sessionId;
        const counts = isCommon ? common : own;
        counts.all++;
        if (given !== author) counts[given ? "wrong" : "missed"]++;
      });
    }
    // The last line left of an edit that a person has all but erased is not claimed.
    assert.ok(own.wrong === 0 && own.missed <= own.all * 0.005, JSON.stringify(own));
    assert.ok(common.wrong <= common.all * 0.02 && common.missed <= common.all * 0.05, JSON.stringify(common));
  });
});

interface Line {
  text: string;
  author?: string;
}

/** A file in a real repository, changed by a person and by sessions, in worktrees and on branches that are rewritten. */
class GitHistory {
  lines: Line[] = [];
  /** By commit. */
  readonly versions = new Map<string, Line[]>();
  private made = 0;

  constructor(
    private readonly random: Random,
    private readonly project: TimedProject,
  ) {
    project.gitLead = random.pick([0, 0, -3 * 3_600_000]);
    this.lines = this.changed([], undefined);
    this.commit();
  }

  step() {
    const steps = [() => this.personsChange(), () => this.agentsChange(), () => this.rivals(), () => this.topic()];
    this.random.pick(steps)();
    this.versions.set(this.project.git("rev-parse", "HEAD"), this.lines);
  }

  private personsChange() {
    this.lines = this.changed(this.lines, undefined);
    this.commit();
  }

  private agentsChange(branch = "main") {
    const id = this.name("s");
    const session = this.project.session(id, { branch });
    this.lines = this.changed(this.lines, id);
    if (this.random.below(2)) session.rewrite(FILE, textOf(this.lines)).commit(this.name("Rewrite "));
    else {
      session.write(FILE, textOf(this.lines));
      this.commit();
    }
  }

  /** Two sessions make one change, but for its last line. Either may be the one that is kept. */
  private rivals() {
    const { project, random } = this;
    const [added, at] = [this.block(), this.gapIn(this.lines)];
    const tries = [0, 1].map(() => {
      const branch = this.name("try");
      const cwd = project.worktree(branch);
      const own = [...added, this.distinctive()].map((text) => ({ text, author: branch }));
      const lines = this.lines.toSpliced(at, 0, ...own);
      project.session(branch, { cwd, branch }).write(FILE, textOf(lines));
      project.commit("Try it", {}, cwd);
      return { branch, cwd, lines };
    });
    const kept = random.pick(tries);
    project.git(random.pick(["merge", "cherry-pick"]), kept.branch);
    this.lines = kept.lines;
    if (random.below(2)) project.git("worktree", "remove", random.pick(tries).cwd);
  }

  /** The person and then a session work on a branch, which is rebased or squashed onto a trunk that has moved on. */
  private topic() {
    const { project } = this;
    const branch = this.name("topic");
    project.git("switch", "-c", branch);
    this.personsChange();
    this.agentsChange(branch);
    project.git("switch", "main");
    project.commit("Something else", { [this.name("other")]: "text\n" });
    if (this.random.below(2)) {
      project.git("rebase", "main", branch);
      project.git("switch", "-C", "main");
    } else {
      project.git("merge", "--squash", branch);
      project.git("commit", "-m", this.name("Squash "));
    }
  }

  private changed(lines: readonly Line[], author: string | undefined): Line[] {
    return lines.toSpliced(this.gapIn(lines), 0, ...this.block().map((text) => ({ text, author })));
  }

  /** Not beside a repeated line, which an equal new one could be taken for with as much right. */
  private gapIn(lines: readonly Line[]): number {
    const isRepeated = (at: number) => COMMON.includes(lines[at]?.text);
    return this.random.pick([...lines.keys(), lines.length].filter((at) => !isRepeated(at - 1) && !isRepeated(at)));
  }

  private block(): string[] {
    const repeated = Array.from({ length: this.random.below(3) }, () => this.random.pick(COMMON));
    return [this.distinctive(), ...repeated, this.distinctive()];
  }

  private distinctive() {
    return `const ${this.name("value")} = computeTheNextPart(${this.made});`;
  }

  private name(prefix: string) {
    return `${prefix}${this.made++}`;
  }

  private commit() {
    this.project.commit(this.name("Change "), { [FILE]: textOf(this.lines) });
  }
}

const FILE = "shared.ts";
const textOf = (lines: readonly Line[]) => lines.map(({ text }) => `${text}\n`).join("");

describe("blame of a random history in git, with worktrees, rebases and repeated lines", () => {
  const { open } = useServices();
  const newRepository = useRepositories();

  for (let seed = 0; seed < 6; seed++) {
    it(`is never wrong and misses few lines, today and at every commit of the trunk (seed ${seed})`, async () => {
      const { home, cwd, env } = newRepository();
      const project = new TimedProject(home, cwd, env);
      const history = new GitHistory(seeded(seed), project);
      for (let step = 0; step < 6; step++) history.step();
      const service = await open(home, { runGit: true });
      for (const [revision, lines] of [...history.versions, [undefined, history.lines] as const]) {
        const { ranges } = await service.blame(project.at(FILE), { revision });
        const authorOf = (i: number) => ranges.find(({ start, end }) => start <= i + 1 && i < end)?.sessionId;
        const wrong = lines.filter(({ author }, i) => (authorOf(i) ?? author) !== author);
        const missed = lines.filter(({ author }, i) => author !== undefined && authorOf(i) === undefined);
        assert.deepEqual(wrong, []);
        // A block that a later rewrite has split may be too light to be found.
        assert.ok(missed.length <= Math.max(2, lines.length * 0.2), JSON.stringify(missed));
      }
    });
  }
});
