import type { IndexedEvent } from "../model/indexed";
import { Ownership } from "../model/ownership";
import type { SourceMeta, SourceStats } from "../model/source";
import { type Database, EACH, type Value } from "../sqlite/database";
import { derive, keepsOwnership, relativesOf } from "./derive";
import { EventWriter } from "./event-writer";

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
  /** The transcript folders in which the file was found. */
  folders: readonly number[];
  meta: SourceMeta;
  stats: SourceStats;
  events: IndexedEvent[];
  /** Of a database: all the parts that it now has. */
  parts?: string[];
}

/** One transaction's changes to the sources, and what must be derived again because of them. */
export class SourceChange {
  private readonly events: EventWriter;
  private readonly changed = new Set<number>();
  /** Sessions that changed, but not in who owns what. */
  private readonly grown = new Set<number>();
  private readonly unsettled = new Set<number>();

  constructor(private readonly database: Database) {
    this.events = new EventWriter(database);
  }

  apply(update: SourceUpdate): boolean {
    const { database } = this;
    const { origin, path, part, stamp, version, mode, meta } = update;
    const known = database.get<{ id: number; version: number; session?: number; isSetAside: number }>(
      "SELECT id, version, heldSession AS session, isSetAside FROM sources WHERE origin = ? AND path = ? AND part = ?",
      ...[origin, path, part],
    );
    if (known?.version !== update.basedOn) return false;
    const id =
      known?.id ??
      database.run("INSERT INTO sources (origin, path, part, version) VALUES (?, ?, ?, 0)", origin, path, part);
    for (const folder of update.folders) database.run("INSERT OR IGNORE INTO sourceFolders VALUES (?, ?)", id, folder);
    const progress = [stamp, version, JSON.stringify(update.stats), id];
    database.run("UPDATE sources SET stamp = ?, version = ?, stats = ? WHERE id = ?", ...progress);
    if (mode === "keep") return true;

    const onlyGrows = mode === "append" && keepsOwnership(database, id, meta, update.events);
    if (known && !onlyGrows) this.unsettle(known.session);
    if (known?.isSetAside) this.setOwnership(id, Ownership.own);
    if (known && mode === "replace") this.events.clear(id);
    const session = meta.sessionId === undefined ? undefined : this.sessionRow(meta.sessionId);
    database.run(
      `UPDATE sources SET format = ?, agent = ?, heldSession = ?, isSetAside = 0, isMain = ?, fileTime = ?, meta = ?,
         inode = ?, size = ?, modifiedMs = ?, readOffset = ?, isCopy = ? WHERE id = ?`,
      ...[update.format, update.agent, session, Number(!meta.isSubagent), new Date(update.modifiedMs).toISOString()],
      ...[
        JSON.stringify(meta),
        update.inode,
        update.size,
        update.modifiedMs,
        update.readOffset,
        Number(update.isCopy),
        id,
      ],
    );
    if (update.checkpoint === undefined) database.run("DELETE FROM checkpoints WHERE source = ?", id);
    else database.run("INSERT OR REPLACE INTO checkpoints VALUES (?, ?)", id, update.checkpoint);
    if (session !== undefined) {
      (onlyGrows ? this.grown : this.changed).add(session);
      this.events.write(id, update.events, mode === "append");
    }
    if (update.parts)
      this.remove(
        `origin = ? AND path = ? AND part NOT IN (${EACH})`,
        origin,
        path,
        JSON.stringify(["", ...update.parts]),
      );
    return true;
  }

  remove(where: string, ...values: Value[]): void {
    const sql = `SELECT id, heldSession AS session FROM sources WHERE ${where}`;
    for (const { id, session } of this.database.all<{ id: number; session?: number }>(sql, ...values)) {
      this.unsettle(session);
      this.events.clear(id);
      this.database.run("DELETE FROM checkpoints WHERE source = ?", id);
      this.database.run("DELETE FROM sourceFolders WHERE source = ?", id);
      this.database.run("DELETE FROM sources WHERE id = ?", id);
    }
  }

  finish(): void {
    this.events.finish();
    for (const session of new Set([...this.changed, ...this.grown])) this.preferDatabase(session);
    derive(this.database, this.changed, this.unsettled, this.grown);
  }

  /**
   * A session that is in a database and in files too counts once, by the database's fuller record. The files are set
   * aside, and come back if the database loses it.
   */
  private preferDatabase(session: number): void {
    const sources = this.database.all<{
      id: number;
      isSetAside: number;
      part: string;
      isMain: number;
      hasWork: number;
    }>(
      `SELECT id, isSetAside, part, isMain,
         part <> '' AND EXISTS (SELECT 1 FROM events WHERE source = sources.id AND kind IN ('prompt', 'tool')) AS hasWork
       FROM sources WHERE heldSession = ?`,
      session,
    );
    const covered = new Set(sources.filter(({ hasWork }) => hasWork).map(({ isMain }) => isMain));
    for (const { id, part, isMain, isSetAside } of sources) {
      const isAside = part === "" && covered.has(isMain);
      if (isAside === Boolean(isSetAside)) continue;
      this.unsettle(session);
      this.database.run("UPDATE sources SET isSetAside = ? WHERE id = ?", Number(isAside), id);
      this.setOwnership(id, isAside ? Ownership.duplicate : Ownership.own);
    }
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
