// Questions about files: which did a session touch, and which sessions touched one.
import fs from "node:fs";
import path from "node:path";
import type { FileAccess } from "../../model/accesses";
import {
  type FileHistoryEntry,
  type Involvement,
  type SessionAccesses,
  type SessionFile,
  WRITE_COUNTERS,
} from "../../model/answers";
import { groupBy } from "../../model/collections";
import { eventIdOf } from "../../model/indexed";
import { isAbsolutePath, pathKey } from "../../model/paths";
import type { SessionFilter } from "../../model/session";
import { compareText, present, timestampOf } from "../../model/text";
import type { AccessRow } from "../../store/accesses";
import type { StoredSession } from "../../store/sessions";
import type { Catalog } from "../catalog";
import type { Engine } from "../engine";
import { accessesOfFile } from "../places/file-lineage";

export interface ByFileOptions {
  /** Only writes that succeeded. */
  written?: boolean;
  /** Take the path as a case-insensitive part of the recorded path, even if it names a file. */
  substring?: boolean;
  filter?: SessionFilter;
}

const isEdit = ({ write, outcome }: AccessRow) => write && outcome === "ok";

export function fileAccessOf(row: AccessRow): FileAccess {
  const access: FileAccess = {
    path: row.path,
    operation: row.write ? "write" : "read",
    toolName: row.toolName,
    outcome: row.outcome,
  };
  if (row.time !== undefined) access.timestamp = timestampOf(row.time);
  if (row.inferred) access.inferred = true;
  return access;
}

function involvementOf(rows: readonly AccessRow[]): Involvement {
  const sums = { added: 0, removed: 0, edits: 0, reads: 0, failedEdits: 0, rejectedEdits: 0, unconfirmedEdits: 0 };
  for (const { write, outcome, added, removed } of rows) {
    sums[write ? WRITE_COUNTERS[outcome] : "reads"]++;
    sums.added += added;
    sums.removed += removed;
  }
  return sums;
}

/** A read that failed or was refused showed the agent nothing. */
const tookPlace = ({ write, outcome }: AccessRow) => write || outcome === "ok" || outcome === "unknown";

export async function sessionFiles({ index, places }: Engine, { row, session }: StoredSession): Promise<SessionFile[]> {
  const groups = [
    ...groupBy(index.accesses.ofSession(row).filter(tookPlace), (access) => pathKey(access.path)).values(),
  ];
  const paths = groups.map(([first]) => first.path);
  const located = await places.locate(paths, session.cwd);
  return groups.map((rows, i) => ({ path: rows[0].path, label: rows[0].path, ...located[i], ...involvementOf(rows) }));
}

async function accessesOf(engine: Engine, given: string, substring = false): Promise<AccessRow[]> {
  const absolute = isAbsolutePath(given)
    ? given
    : /^\.\.?[\\/]/.test(given) || fs.existsSync(given)
      ? path.resolve(given)
      : undefined;
  if (absolute !== undefined && !substring) return accessesOfFile(engine, absolute);
  const { accesses } = engine.index;
  return accesses.ofPaths(accesses.pathsContaining(given));
}

/** Latest access first. */
function bySession(catalog: Catalog, rows: readonly AccessRow[]): { entry: StoredSession; rows: AccessRow[] }[] {
  const groups = [...groupBy(rows, ({ session }) => session)].flatMap(([session, own]) => {
    const entry = catalog.at(session);
    return entry ? { entry, rows: own, latest: own.at(-1)?.time ?? Date.parse(entry.session.modifiedTime) } : [];
  });
  return groups.sort((a, b) => b.latest - a.latest || compareText(a.entry.session.id, b.entry.session.id));
}

export async function sessionsByFile(
  engine: Engine,
  catalog: Catalog,
  given: string,
  options: ByFileOptions,
): Promise<SessionAccesses[]> {
  const { filter, written, substring } = options;
  const kept = filter && new Set(await catalog.select(filter));
  const accesses = await accessesOf(engine, given, substring);
  return bySession(catalog, written ? accesses.filter(isEdit) : accesses)
    .filter(({ entry }) => kept?.has(entry) ?? true)
    .slice(0, filter?.limit)
    .map(({ entry, rows }) => ({ session: catalog.session(entry), accesses: rows.map(fileAccessOf) }));
}

/** Sessions that edited, then those that tried to, then those that only read. */
const rankOf = (entry: FileHistoryEntry) =>
  entry.edits + entry.unconfirmedEdits > 0 ? 0 : entry.writes.length > 0 ? 1 : 2;

export async function fileHistory(engine: Engine, catalog: Catalog, file: string): Promise<FileHistoryEntry[]> {
  const { accesses } = engine.index;
  const entries = bySession(catalog, (await accessesOf(engine, file)).filter(tookPlace)).map(({ entry, rows }) => {
    const [writes, edits] = [rows.filter(({ write }) => write), rows.filter(isEdit)];
    const size = ({ added, removed }: AccessRow) => added + removed;
    const telling = [...edits].sort((a, b) => size(b) - size(a))[0] ?? writes[0] ?? rows[0];
    return present<FileHistoryEntry>({
      session: catalog.session(entry),
      ...involvementOf(rows),
      timestamp: timestampOf((edits.at(-1) ?? rows.at(-1))?.time),
      eventId: telling && eventIdOf(telling.key),
      reason: telling && accesses.reasonFor(telling),
      writes: writes.map((row) => {
        const { added, removed, key } = row;
        return present({
          ...fileAccessOf(row),
          added,
          removed,
          eventId: eventIdOf(key),
          reason: accesses.reasonFor(row),
        });
      }),
    });
  });
  const timeOf = ({ timestamp, session }: FileHistoryEntry) => Date.parse(timestamp ?? session.modifiedTime);
  return entries.sort((a, b) => rankOf(a) - rankOf(b) || timeOf(b) - timeOf(a));
}
