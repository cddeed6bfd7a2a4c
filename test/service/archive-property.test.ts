// Whatever happens to transcripts, every record that was once archived is found and restored, unless it was forgotten.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import type { SessionService } from "../../src/service/session-service";
import { at, header, user } from "../agents/gemini-cli/examples";
import { filesUnder, holdersOf, killedAt } from "../support/archive";
import { type Random, seeded } from "../support/random";
import { put, scratch } from "../support/scratch";
import { idsOf, openService } from "../support/service";

const SEEDS = Number(process.env.BACKSTORY_ARCHIVE_SEEDS ?? 6);
const STEPS = 14;

const wordOf = (turn: number) => `zq${turn}qz`;
const wordsIn = (text: string) => text.match(/zq\d+qz/g) ?? [];
const line = (record: object) => `${JSON.stringify(record)}\n`;

interface Kind {
  id: string;
  /** Below the home. `project` changes when the transcript is moved. */
  name(project: string): string;
  /** What a transcript with no prompt holds. */
  stub: string;
  /** The text with one more prompt. A log whose file has gone goes on without its header. */
  append(text: string, turn: number): string;
}

const CODEX_ID = "0199a000-0000-7000-8000-000000000001";
const geminiDocument = (messages: object[]) => JSON.stringify(header("document", { messages }));

const KINDS: Kind[] = [
  {
    id: "claude",
    name: (project) => `.claude/projects/${project}/claude.jsonl`,
    stub: line({ type: "summary", summary: "Old work", leafUuid: "u" }),
    append: (text, turn) =>
      text +
      line({ type: "user", uuid: `u${turn}`, timestamp: at(turn), cwd: "/work", message: { content: wordOf(turn) } }),
  },
  {
    id: CODEX_ID,
    name: (project) => `.codex/sessions/${project}/rollout-2026-10-01T09-00-00-${CODEX_ID}.jsonl`,
    stub: line({ type: "session_meta", timestamp: at(0), payload: { id: CODEX_ID, cwd: "/work" } }),
    append: (text, turn) =>
      text + line({ type: "event_msg", timestamp: at(turn), payload: { type: "user_message", message: wordOf(turn) } }),
  },
  {
    id: "cursor",
    name: (project) => `.cursor/projects/${project}/agent-transcripts/cursor.jsonl`,
    stub: line({ type: "turn_ended" }),
    append: (text, turn) => text + line({ role: "user", message: { content: wordOf(turn) } }),
  },
  {
    id: "document",
    name: (project) => `.gemini/tmp/${project}/chats/session-document.json`,
    stub: geminiDocument([]),
    append: (text, turn) => {
      const turns = [...wordsIn(text).map((word) => Number(word.slice(2, -2))), turn];
      return geminiDocument(turns.map((one) => user(one, wordOf(one))));
    },
  },
];

class Trial {
  private home = scratch();
  private store = path.join(scratch(), "store");
  private service: SessionService;
  private project = "first";
  private turn = 0;
  private isForgotten = false;
  private readonly archived = new Set<string>();
  readonly history: string[] = [];

  constructor(
    private readonly kind: Kind,
    private readonly random: Random,
  ) {}

  private get file() {
    return path.join(this.home, this.kind.name(this.project));
  }

  private get text() {
    return fs.existsSync(this.file) ? fs.readFileSync(this.file, "utf8") : "";
  }

  private readonly steps: Record<string, () => unknown> = {
    append: () => put(this.file, this.kind.append(this.text, ++this.turn)),
    delete: () => fs.rmSync(this.file, { force: true }),
    cut: () => put(this.file, this.text.slice(0, this.random.below(this.text.length + 1))),
    stub: () => put(this.file, this.kind.stub),
    replace: () => put(this.file, this.kind.append(this.kind.append(this.kind.stub, ++this.turn), ++this.turn)),
    move: () => {
      const { file, text } = this;
      fs.rmSync(file, { force: true });
      this.project = `moved-${++this.turn}`;
      if (text) put(this.file, text);
    },
    link: () => {
      const folder = path.join(this.home, this.kind.name("").split("/")[0]);
      const target = path.join(scratch(), "dotfiles");
      fs.mkdirSync(folder, { recursive: true });
      fs.renameSync(fs.realpathSync(folder), target);
      fs.rmSync(folder, { force: true });
      fs.symlinkSync(target, folder, "junction");
    },
    carry: () =>
      this.reopen(() => {
        const store = path.join(scratch(), "store");
        fs.renameSync(this.store, store);
        fs.rmSync(this.home, { recursive: true });
        this.store = store;
        this.home = scratch();
      }),
    dropIndex: () =>
      this.reopen(() => {
        for (const file of filesUnder(this.store)) if (path.basename(file).startsWith("index-v")) fs.rmSync(file);
      }),
    kill: async () => {
      await killedAt(this.random.below(6), this.store, () => this.service.refresh());
      await this.reopen();
    },
    // A question brings the index up to date, but not the archive.
    ask: () => this.reopen().then(() => this.check()),
    index: () => this.index(),
  };

  async run(forgets: boolean) {
    this.service = await openService(this.home, { store: this.store, refreshOnce: true });
    try {
      const names = [...Object.keys(this.steps), "append", "append", "append", "index", "index", "index"];
      const chosen = Array.from({ length: STEPS }, () => this.random.pick(names));
      for (const name of ["append", "append", "index", ...chosen, "index"]) {
        this.history.push(name);
        await this.steps[name]();
      }
      await (forgets ? this.forget() : this.restore());
    } finally {
      await this.service.close();
    }
  }

  private async reopen(meanwhile?: () => void) {
    await this.service.close();
    meanwhile?.();
    this.service = await openService(this.home, { store: this.store, refreshOnce: true });
  }

  /** A word counts only in a whole record. */
  private wholeWords() {
    const isWhole = (text: string) => {
      try {
        return Boolean(JSON.parse(text));
      } catch {
        return false;
      }
    };
    return wordsIn(this.text.split("\n").filter(isWhole).join());
  }

  private async index() {
    await this.service.refresh();
    for (const word of this.wholeWords()) this.archived.add(word);
    await this.check();
  }

  /** The question about one session comes first, since it takes only a partial look. */
  private async check() {
    if (!this.isForgotten) {
      const shown = wordsIn(JSON.stringify((await this.service.transcript(this.kind.id)).events));
      assert.deepEqual(shown.filter((word) => this.archived.has(word)).sort(), [...this.archived].sort());
    }
    const expected = this.isForgotten ? [] : [this.kind.id];
    assert.deepEqual(idsOf(await this.service.listSessions()), expected);
    for (const word of this.archived) assert.deepEqual(idsOf(await this.service.search(word)), expected, word);
  }

  private async restore() {
    this.steps.delete();
    await this.index();
    const { restored } = await this.service.restore(this.kind.id);
    const words = new Set(restored.flatMap((file) => wordsIn(fs.readFileSync(file, "utf8"))));
    assert.deepEqual(
      [...this.archived].filter((word) => !words.has(word)),
      [],
    );
    assert.equal((await this.service.requireSession(this.kind.id)).archived, undefined);
    await this.check();
  }

  private async forget() {
    // The first two changes make the mark. Before that, nothing has been forgotten.
    await killedAt(2 + this.random.below(12), this.store, () => this.service.forget([this.kind.id]));
    await this.reopen();
    this.isForgotten = true;
    await this.index();
    for (const word of this.archived) assert.deepEqual(holdersOf(this.store, word), []);
  }
}

describe("the archive, after any sequence of changes and kills,", () => {
  for (const [number, kind] of KINDS.entries()) {
    for (let seed = 1; seed <= SEEDS; seed++) {
      it(`has every record of ${kind.name("*").split("/")[0]} (seed ${seed})`, async () => {
        const trial = new Trial(kind, seeded(seed * KINDS.length + number));
        await trial.run(seed % 3 === 0).catch((error: unknown) => {
          throw new Error(`after ${trial.history.join(", ")}: ${String(error)}`, { cause: error });
        });
      });
    }
  }
});
