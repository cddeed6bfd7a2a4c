// Random histories, played forward with every line's author known, then blamed through the service.
import assert from "node:assert/strict";
import path from "node:path";
import { ClaudeSession, REJECTION } from "../support/claude";
import { type Random, seeded } from "../support/random";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";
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
