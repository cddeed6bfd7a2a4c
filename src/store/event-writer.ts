import { entryOf, memo } from "../model/collections";
import { saysLess, type Worktree } from "../model/events";
import type { Facts } from "../model/facts";
import type { IndexedAccess, IndexedEvent, RecordedPath, StoredText } from "../model/indexed";
import { foldedName, parentOf, pathKey, slashed } from "../model/paths";
import type { Database } from "../sqlite/database";
import { folderRow, noteEvidence } from "./folders";
import { WORD_TABLES, wordTableOf } from "./full-text";

type Columns = readonly (keyof Facts)[];

const COMMON: Columns = ["kind", "time", "subagent", "model", "input", "output"];
const OF_USAGES: Columns = [
  "cacheRead",
  "cacheWrite",
  "cacheWriteHour",
  "isTotal",
  "isFast",
  "isPartial",
  "costUsd",
  "soFar",
];
const OF_EVENTS: Columns = [
  "name",
  "toolKind",
  "outcome",
  "unanswered",
  "durationMs",
  "spawned",
  "excerpt",
  "approves",
  "failure",
];

export const FACT_COLUMNS = [...COMMON, ...OF_USAGES, ...OF_EVENTS];

const insertOf = (columns: Columns) => ({
  columns,
  sql: `INSERT INTO events (id, source, key, spans, branch, ${columns.join()})
    VALUES (?, ?, ?, ?, ?, ${columns.map(() => "?").join()})`,
});

// Binding a value takes time even if it is null, so each has only the columns that it can fill.
const INSERT_USAGE = insertOf([...COMMON, ...OF_USAGES]);
const INSERT_EVENT = insertOf([...COMMON, ...OF_EVENTS]);

const insertWords = memo((table) => `INSERT INTO ${table} (rowid, text) VALUES (?, ?)`);

/** Writes events, with their words and accesses. It lives for one transaction. */
export class EventWriter {
  private readonly paths = new Map<string, RecordedPath>();
  private readonly branches = new Map<string, number>();
  /** By event row, until `finish`. */
  private readonly words = new Map<number, [insert: string, StoredText]>();

  constructor(private readonly database: Database) {}

  /** `mayRepeat`: the source has events already, which these replace unless they say less. */
  write(source: number, events: readonly IndexedEvent[], mayRepeat: boolean): void {
    const { database } = this;
    const lastId = database.get<{ id?: number }>("SELECT max(id) AS id FROM events")?.id ?? 0;
    const origin = database.get<{ origin: number }>("SELECT origin FROM sources WHERE id = ?", source)?.origin ?? 0;
    for (const { key, facts, spans, words, accesses, worktrees = [], gitActions, branch } of events) {
      const known = mayRepeat ? this.known(source, key) : undefined;
      if (known && saysLess(facts, known)) continue;
      if (known) this.remove("id = ?", known.id);
      const { sql, columns } = facts.kind === "usage" ? INSERT_USAGE : INSERT_EVENT;
      const values = columns.map((name) => facts[name]);
      const id = database.run(sql, known?.id, source, key, spans, this.branchRow(branch), ...values);
      if (words) this.words.set(id, [insertWords(wordTableOf(facts)), words]);
      this.writeAccesses(id, origin, accesses);
      for (const worktree of worktrees) this.writeWorktree(id, origin, worktree);
      if (gitActions) database.run("INSERT INTO gitActions VALUES (?, ?, ?)", id, source, JSON.stringify(gitActions));
    }
    const others = database.all<{ other: number }>(
      `SELECT DISTINCT theirs.source AS other FROM events mine NOT INDEXED CROSS JOIN events theirs USING (key)
       WHERE mine.id > ? AND theirs.source <> mine.source`,
      lastId,
    );
    for (const { other } of others) {
      database.run("INSERT OR IGNORE INTO overlaps VALUES (?, ?), (?, ?)", source, other, other, source);
    }
  }

  /** Words go in last and in order: other statements between them would each end a segment of the full-text index. */
  finish(): void {
    for (const [event, [insert, text]] of [...this.words].sort((a, b) => a[0] - b[0])) {
      this.database.run(insert, event, text);
    }
  }

  clear(source: number): void {
    this.remove("source = ?", source);
    const others = "SELECT other FROM overlaps WHERE source = ?";
    this.database.run(`DELETE FROM overlaps WHERE source IN (${others}) AND other = ?`, source, source);
    this.database.run("DELETE FROM overlaps WHERE source = ?", source);
  }

  private known(source: number, key: number) {
    const sql = "SELECT id, kind, output, unanswered FROM events WHERE key = ? AND source = ?";
    return this.database.get<Facts & { id: number }>(sql, key, source);
  }

  private remove(where: string, value: number): void {
    const events = `SELECT id FROM events WHERE ${where}`;
    for (const { id } of this.database.all<{ id: number }>(events, value)) this.words.delete(id);
    const accesses = `FROM accesses WHERE event IN (${events})`;
    this.database.run(`DELETE FROM changes WHERE access IN (SELECT id ${accesses})`, value);
    this.database.run(`DELETE FROM moves WHERE access IN (SELECT id ${accesses})`, value);
    this.database.run(`DELETE ${accesses}`, value);
    this.database.run(`DELETE FROM worktrees WHERE event IN (${events})`, value);
    this.database.run(`DELETE FROM gitActions WHERE event IN (${events})`, value);
    for (const table of WORD_TABLES) this.database.run(`DELETE FROM ${table} WHERE rowid IN (${events})`, value);
    this.database.run(`DELETE FROM events WHERE ${where}`, value);
  }

  private writeAccesses(event: number, origin: number, accesses: readonly IndexedAccess[]): void {
    const lastAccessTo = new Map<string, number>();
    for (const access of accesses) {
      const { path, movedFrom } = access;
      const id = this.writeAccess(event, origin, access);
      if (movedFrom !== undefined) {
        const sql = "INSERT INTO moves (access, departure, fromPath, fromName, toName) VALUES (?, ?, ?, ?, ?)";
        this.database.run(sql, id, lastAccessTo.get(movedFrom), movedFrom, foldedName(movedFrom), foldedName(path));
      }
      lastAccessTo.set(path, id);
    }
  }

  private writeAccess(event: number, origin: number, access: IndexedAccess): number {
    const known = entryOf(this.paths, `${String(origin)} ${access.path}`, () => this.pathRow(origin, access.path));
    const id = this.database.run(
      "INSERT INTO accesses (event, path, spelling, write, outcome, inferred, added, removed) VALUES (?,?,?,?,?,?,?,?)",
      event,
      known.id,
      known.path === access.path ? undefined : access.path,
      Number(access.write),
      access.outcome,
      Number(access.inferred),
      access.added,
      access.removed,
    );
    if (access.change) this.database.run("INSERT INTO changes VALUES (?, CAST(? AS TEXT))", id, access.change);
    return id;
  }

  private writeWorktree(event: number, origin: number, { root, namedIn }: Worktree): void {
    const { database } = this;
    const rootRow = folderRow(database, origin, root);
    database.run("INSERT INTO worktrees VALUES (?, ?, ?)", event, rootRow, folderRow(database, origin, namedIn));
    noteEvidence(database, rootRow);
  }

  private branchRow(name: string | undefined): number | undefined {
    if (name === undefined) return undefined;
    const { database } = this;
    return entryOf(this.branches, name, () => {
      const known = database.get<{ id: number }>("SELECT id FROM branches WHERE name = ?", name);
      return known?.id ?? database.run("INSERT INTO branches (name) VALUES (?)", name);
    });
  }

  private pathRow(origin: number, path: string): RecordedPath {
    const { database } = this;
    const key = pathKey(path);
    const folder = folderRow(database, origin, parentOf(slashed(path)) ?? "");
    const known = database.get<RecordedPath>("SELECT id, path FROM paths WHERE key = ? AND folder = ?", key, folder);
    if (known) return known;
    noteEvidence(database, folder);
    const insert = "INSERT INTO paths (folder, key, path, name) VALUES (?, ?, ?, ?)";
    return { id: database.run(insert, folder, key, path, foldedName(path)), path };
  }
}
