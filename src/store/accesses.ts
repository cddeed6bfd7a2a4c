import type { Reason } from "../model/answers";
import type { LineCounts } from "../model/changes";
import { parseIndexed } from "../model/errors";
import type { Outcome } from "../model/events";
import { eventIdOf, type RecordedPath, type StoredChange } from "../model/indexed";
import { present } from "../model/text";
import { type Database, EACH } from "../sqlite/database";
import { IS_OWN, IS_SAID, OF_SESSION } from "./conditions";
import { RecordedMoves } from "./moves";

export interface AccessRow extends LineCounts {
  id: number;
  session: number;
  source: number;
  event: number;
  key: number;
  time?: number;
  toolName: string;
  path: string;
  write: boolean;
  outcome: Outcome;
  inferred: boolean;
  model?: string;
  /** That the session's own folder was on. */
  branch?: string;
}

type PromptRow = Omit<Reason, "eventId"> & { key: number };

type AccessTuple = [
  ...[id: number, session: number, source: number, event: number, key: number, time: number | null, toolName: string],
  ...[
    path: string,
    write: 0 | 1,
    outcome: Outcome,
    inferred: 0 | 1,
    added: number,
    removed: number,
    model: string | null,
    branch: string | null,
  ],
];

const JOINED = `accesses JOIN events ON events.id = event JOIN sources ON sources.id = source
  JOIN paths ON paths.id = accesses.path`;

/** Who read and wrote which file. Only a session's own accesses are given, in time order. */
export class Accesses {
  readonly moves: RecordedMoves;

  constructor(private readonly database: Database) {
    this.moves = new RecordedMoves(database);
  }

  /** Whatever the letter case and the kind of slash. */
  pathsContaining(text: string): RecordedPath[] {
    const folded = (path: string) => path.replaceAll("\\", "/").toLowerCase().normalize();
    const part = folded(text);
    return this.database
      .all<RecordedPath>("SELECT id, path FROM paths")
      .filter(({ path }) => folded(path).includes(part));
  }

  ofSession(session: number): AccessRow[] {
    return this.select("session = ?", session);
  }

  ofPaths(paths: readonly RecordedPath[]): AccessRow[] {
    return this.select(`accesses.path IN (${EACH})`, JSON.stringify(paths.map(({ id }) => id)));
  }

  /** By a path's id, when it was last written. */
  lastWritesOf(paths: readonly RecordedPath[]): Map<number, number> {
    const sql = `SELECT json_group_array(json_array(path, last)) FROM (SELECT path, max(coalesce(time, 0)) AS last
      FROM accesses JOIN events ON events.id = event WHERE path IN (${EACH}) AND write AND ${IS_OWN} GROUP BY path)`;
    return new Map(this.database.list<[number, number]>(sql, JSON.stringify(paths.map(({ id }) => id))));
  }

  /** By access id. A failed or rejected write has none. */
  changesOf(rows: readonly AccessRow[]): Map<number, StoredChange> {
    const sql = `SELECT access, change FROM changes WHERE access IN (${EACH})`;
    const found = this.database.all<{ access: number; change: string }>(sql, JSON.stringify(rows.map(({ id }) => id)));
    return new Map(found.map(({ access, change }) => [access, parseIndexed(change) as StoredChange]));
  }

  /** The last thing that the person said before this access: by place in its own file, else (a subagent's) by time. */
  reasonFor({ session, source, event, time }: AccessRow): Reason | undefined {
    const select = `SELECT key, excerpt AS prompt, approves FROM events INDEXED BY promptsBySource
      WHERE ${IS_SAID} AND excerpt <> ''`;
    const { database } = this;
    const found =
      database.get<PromptRow>(`${select} AND source = ? AND id < ? ORDER BY id DESC LIMIT 1`, source, event) ??
      database.get<PromptRow>(`${select} AND ${OF_SESSION} AND time <= ? ORDER BY time DESC LIMIT 1`, session, time);
    return found && present<Reason>({ eventId: eventIdOf(found.key), prompt: found.prompt, approves: found.approves });
  }

  /** Equal or missing times are ordered by source, since row ids across sources follow the order of reading. */
  private select(where: string, value: string | number): AccessRow[] {
    const sql = `SELECT json_group_array(json_array(accesses.id, session, source, event, events.key, time, events.name,
        coalesce(spelling, paths.path), write, accesses.outcome, inferred, added, removed, model,
        coalesce((SELECT name FROM branches WHERE branches.id = events.branch),
          (SELECT name FROM sessionBranches WHERE sessionBranches.session = sources.session ORDER BY position LIMIT 1)))
        ORDER BY time, isMain DESC, sources.path, part, event, accesses.id)
      FROM ${JOINED} WHERE ${where} AND ${IS_OWN}`;
    const rows = this.database.list<AccessTuple>(sql, value);
    return rows.map(
      ([
        id,
        session,
        source,
        event,
        key,
        time,
        toolName,
        path,
        write,
        outcome,
        inferred,
        added,
        removed,
        model,
        branch,
      ]) => ({
        id,
        session,
        source,
        event,
        key,
        time: time ?? undefined,
        toolName,
        path,
        outcome,
        added,
        removed,
        write: write === 1,
        inferred: inferred === 1,
        model: model ?? undefined,
        branch: branch ?? undefined,
      }),
    );
  }
}
