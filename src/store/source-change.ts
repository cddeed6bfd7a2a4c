import type { Change } from "../model/change";
import { forkId } from "../model/fork-ids";
import type { IndexedEvent } from "../model/indexed";
import { Ownership } from "../model/ownership";
import type { SourceMeta, SourceStats } from "../model/source";
import { type Database, EACH, type Value } from "../sqlite/database";
import { derive, keepsOwnership, relativesOf } from "./derive";
import { EventWriter } from "./event-writer";
import { Journal, MOST_NAMES } from "./journal";
import { chooseSources } from "./set-aside";

/** `part` is "" for the file itself. */
export interface SourceName {
  origin: number;
  path: string;
  part: string;
}

export interface KnownSource extends SourceName {
  /** Absent until it has been read to its end. */
  stamp?: string;
  version: number;
  /** Absent for a file that is not on the disk. */
  inode?: number;
  size: number;
  modifiedMs: number;
  /** Where a log's next step begins. */
  readOffset?: number;
  format?: string;
  formatVersion?: number;
  checkpoint?: string;
}

/** The outcome of one step of reading. */
export interface SourceUpdate extends KnownSource {
  /** The version that the step began from. If the source has moved on since, the step is dropped. */
  basedOn?: number;
  /** `keep` is for a file that could not be read this time: its last good state stays. */
  mode: "replace" | "append" | "keep";
  agent?: string;
  isCopy: boolean;
  /** By which its carrier opens it. */
  address?: string;
  /** This step met a prompt or a call. */
  hasWork: boolean;
  /** The transcript folders in which the file was found. */
  folders: readonly number[];
  meta: SourceMeta;
  stats: SourceStats;
  events: IndexedEvent[];
  /** Of a database: all the parts that it now has. */
  parts?: string[];
}

interface StoredSource {
  id: number;
  version: number;
  heldSession?: number;
  forkSession?: number;
  isSetAside: number;
  isCopy: number;
}

const STORED_COLUMNS = "id, version, heldSession, forkSession, isSetAside, isCopy";

/** One transaction's changes to the sources, and what must be derived again because of them. */
export class SourceChange {
  private readonly events: EventWriter;
  private readonly changed = new Set<number>();
  /** Sessions that changed, but not in who owns what. */
  private readonly grown = new Set<number>();
  private readonly unsettled = new Set<number>();
  /** The recorded paths that the new and the removed events touch, until there are too many to name. */
  private readonly paths = new Set<string>();

  constructor(private readonly database: Database) {
    this.events = new EventWriter(database);
  }

  /** False if the step was dropped, because the source has moved on since it began. */
  apply(update: SourceUpdate): boolean {
    const { database } = this;
    const { origin, path, part, mode, meta } = update;
    const where = "origin = ? AND path = ? AND part = ?";
    const known = database.get<StoredSource>(
      `SELECT ${STORED_COLUMNS} FROM sources WHERE ${where}`,
      origin,
      path,
      part,
    );
    if (known?.version !== update.basedOn) return false;
    const id =
      known?.id ??
      database.run("INSERT INTO sources (origin, path, part, version) VALUES (?, ?, ?, 0)", origin, path, part);
    this.writeProgress(id, update);
    if (known?.heldSession !== undefined && Boolean(known.isCopy) !== update.isCopy) this.grown.add(known.heldSession);
    if (mode === "keep") return true;

    const onlyGrows = mode === "append" && keepsOwnership(database, id, meta, update.events);
    if (known && (!onlyGrows || known.forkSession !== undefined)) this.unsettleSource(known);
    if (known?.isSetAside) this.setOwnership(id, Ownership.own);
    if (known && mode === "replace") this.clearEvents(id);
    const session = meta.sessionId === undefined ? undefined : this.sessionRow(meta.sessionId);
    this.writeContent(id, session, update);
    if (session !== undefined) {
      (onlyGrows ? this.grown : this.changed).add(session);
      this.notePaths(update.events);
      this.events.write(id, update.events, mode === "append");
    }
    if (update.parts) {
      const kept = JSON.stringify(["", ...update.parts]);
      this.remove(`origin = ? AND path = ? AND part NOT IN (${EACH})`, origin, path, kept);
    }
    return true;
  }

  remove(where: string, ...values: Value[]): void {
    const { database } = this;
    for (const source of database.all<StoredSource>(
      `SELECT ${STORED_COLUMNS} FROM sources WHERE ${where}`,
      ...values,
    )) {
      this.unsettleSource(source);
      this.clearEvents(source.id);
      database.run("DELETE FROM checkpoints WHERE source = ?", source.id);
      database.run("DELETE FROM sourceFolders WHERE source = ?", source.id);
      database.run("DELETE FROM sources WHERE id = ?", source.id);
    }
  }

  finish(): void {
    this.events.finish();
    for (const session of new Set([...this.changed, ...this.grown])) this.chooseSourcesOf(session);
    // Before deriving, which deletes the sessions that have no source left.
    const change = this.describe();
    derive(this.database, this.changed, this.unsettled, this.grown);
    if (change) new Journal(this.database).add(change);
  }

  private writeProgress(
    id: number,
    { stamp, version, stats, isCopy, format, formatVersion, folders }: SourceUpdate,
  ): void {
    const { database } = this;
    database.run(
      "UPDATE sources SET stamp = ?, version = ?, stats = ?, isCopy = ?, format = coalesce(format, ?), formatVersion = ? WHERE id = ?",
      stamp,
      version,
      JSON.stringify(stats),
      Number(isCopy),
      format,
      formatVersion,
      id,
    );
    for (const folder of folders) database.run("INSERT OR IGNORE INTO sourceFolders VALUES (?, ?)", id, folder);
  }

  private writeContent(id: number, session: number | undefined, update: SourceUpdate): void {
    const { database } = this;
    const { format, agent, meta, inode, size, modifiedMs, readOffset, checkpoint, address } = update;
    database.run(
      `UPDATE sources SET format = ?, agent = ?, heldSession = ?, isMain = ?, meta = ?,
         inode = ?, size = ?, modifiedMs = ?, fileTime = ?, readOffset = ?, address = ?,
         hasWork = ? OR (hasWork AND ?), isSetAside = 0, forkSession = NULL
       WHERE id = ?`,
      format,
      agent,
      session,
      Number(!meta.isSubagent),
      JSON.stringify(meta),
      inode,
      size,
      modifiedMs,
      new Date(modifiedMs).toISOString(),
      readOffset,
      address,
      Number(update.hasWork),
      Number(update.mode === "append"),
      id,
    );
    if (checkpoint === undefined) database.run("DELETE FROM checkpoints WHERE source = ?", id);
    else database.run("INSERT OR REPLACE INTO checkpoints VALUES (?, ?)", id, checkpoint);
  }

  private clearEvents(source: number): void {
    const touched = `SELECT DISTINCT coalesce(spelling, paths.path) AS path FROM events
      CROSS JOIN accesses ON event = events.id CROSS JOIN paths ON paths.id = accesses.path WHERE source = ? LIMIT ?`;
    if (this.paths.size <= MOST_NAMES) {
      for (const { path } of this.database.all<{ path: string }>(touched, source, MOST_NAMES + 1)) this.paths.add(path);
    }
    this.events.clear(source);
  }

  private notePaths(events: readonly IndexedEvent[]): void {
    if (this.paths.size > MOST_NAMES) return;
    for (const { accesses } of events) for (const { path } of accesses) this.paths.add(path);
  }

  /** Undefined if no answer can have changed. */
  private describe(): Change | undefined {
    const rows = [...new Set([...this.changed, ...this.grown])];
    if (rows.length === 0) return undefined;
    // Copied history can change hands, and with it the edits of sessions and files that no step named.
    const sharesHistory = (session: number) => relativesOf(this.database, session).length > 0;
    if (rows.length > MOST_NAMES || this.unsettled.size > 0 || [...this.changed].some(sharesHistory))
      return "everything";
    const sql = `SELECT json_group_array(name) FROM sessions WHERE id IN (${EACH})`;
    return { sessions: this.database.list(sql, JSON.stringify(rows)), paths: [...this.paths] };
  }

  /** A source that is set aside keeps its events, as duplicates, and comes back if the better one goes. */
  private chooseSourcesOf(session: number): void {
    const { database } = this;
    for (const { source, isSetAside, forkOrigin } of chooseSources(database, session)) {
      const fork = forkOrigin === undefined ? undefined : this.forkRow(session, forkOrigin);
      if (isSetAside === Boolean(source.isSetAside) && fork === source.forkSession) continue;
      for (const concerned of [session, source.forkSession, fork]) this.unsettle(concerned);
      // Its overlaps do not show while it is set aside, so its session is settled again in any case.
      this.unsettled.add(fork ?? session);
      database.run(
        "UPDATE sources SET isSetAside = ?, forkSession = ? WHERE id = ?",
        Number(isSetAside),
        fork,
        source.id,
      );
      this.setOwnership(source.id, isSetAside ? Ownership.duplicate : Ownership.own);
    }
  }

  private forkRow(session: number, origin: string): number {
    const name = this.database.get<{ name: string }>("SELECT name FROM sessions WHERE id = ?", session)?.name ?? "";
    return this.sessionRow(forkId(name, origin));
  }

  private unsettleSource({ heldSession, forkSession }: StoredSource): void {
    this.unsettle(heldSession);
    this.unsettle(forkSession);
  }

  private setOwnership(source: number, ownership: Ownership): void {
    this.database.run("UPDATE events SET ownership = ? WHERE source = ?", ownership, source);
  }

  private unsettle(session: number | undefined): void {
    if (session === undefined) return;
    this.changed.add(session);
    for (const relative of relativesOf(this.database, session)) this.unsettled.add(relative);
  }

  private sessionRow(name: string): number {
    const known = this.database.get<{ id: number }>("SELECT id FROM sessions WHERE name = ?", name);
    return known?.id ?? this.database.run("INSERT INTO sessions (name) VALUES (?)", name);
  }
}
