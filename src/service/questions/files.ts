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
import { isAbsolutePath, pathKey, unprefixed } from "../../model/paths";
import type { SessionFilter } from "../../model/session";
import { compareText, present, timestampOf } from "../../model/text";
import type { AccessRow } from "../../store/accesses";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { aboutPaths, aboutSessions, type Topic } from "../freshness";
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

export function sessionFiles({ index, places }: Context, { row, origin, session }: StoredSession): SessionFile[] {
  const byPath = groupBy(index.accesses.ofSession(row).filter(tookPlace), (access) => pathKey(access.path));
  return [...byPath.values()].map((rows) => {
    const recorded = rows[0].path;
    return { path: recorded, ...places.locate(recorded, { cwd: session.cwd, origin }), ...involvementOf(rows) };
  });
}

/** The file or folder that a path given by the user names. Undefined if it is only a part of recorded paths. */
function fileNamedBy(given: string, { substring }: ByFileOptions = {}): string | undefined {
  if (substring) return undefined;
  if (isAbsolutePath(given)) return given;
  return /^\.\.?[\\/]/.test(given) || fs.existsSync(given) ? path.resolve(given) : undefined;
}

/** A part of a path may be found in any project, unless a filter says in which. */
export function aboutFile(given: string, options: ByFileOptions = {}): Topic {
  const file = fileNamedBy(given, options);
  const filtered = options.filter && aboutSessions(options.filter);
  return file === undefined ? (filtered ?? "everything") : aboutPaths([file], filtered);
}

async function accessesOf(context: Context, given: string, options?: ByFileOptions): Promise<AccessRow[]> {
  const file = fileNamedBy(given, options);
  if (file !== undefined) return accessesOfFile(context, file);
  const { accesses } = context.index;
  return accesses.ofPaths(accesses.pathsContaining(unprefixed(given)));
}

/** Latest access first. */
function bySession({ catalog }: Context, rows: readonly AccessRow[]): { entry: StoredSession; rows: AccessRow[] }[] {
  catalog.load(rows.map(({ session }) => session));
  const groups = [...groupBy(rows, ({ session }) => session)].flatMap(([session, own]) => {
    const entry = catalog.at(session);
    return entry ? { entry, rows: own, latest: own.at(-1)?.time ?? Date.parse(entry.session.modifiedTime) } : [];
  });
  return groups.sort((a, b) => b.latest - a.latest || compareText(a.entry.session.id, b.entry.session.id));
}

export async function sessionsByFile(
  context: Context,
  given: string,
  options: ByFileOptions,
): Promise<SessionAccesses[]> {
  const { limit = Infinity, offset = 0, ...filter } = options.filter ?? {};
  const all = await accessesOf(context, given, options);
  const accesses = options.written ? all.filter(isEdit) : all;
  const kept = new Set(context.catalog.rows({ ...filter, rows: [...new Set(accesses.map(({ session }) => session))] }));
  return bySession(
    context,
    accesses.filter(({ session }) => kept.has(session)),
  )
    .slice(offset, offset + limit)
    .map(({ entry, rows }) => ({ session: entry.session, accesses: rows.map(fileAccessOf) }));
}

/** Sessions that edited, then those that tried to, then those that only read. */
const rankOf = (entry: FileHistoryEntry) =>
  entry.edits + entry.unconfirmedEdits > 0 ? 0 : entry.writes.length > 0 ? 1 : 2;

export async function fileHistory(context: Context, file: string): Promise<FileHistoryEntry[]> {
  const { accesses } = context.index;
  const entries = bySession(context, (await accessesOf(context, file)).filter(tookPlace)).map(({ entry, rows }) => {
    const writes = rows.filter(({ write }) => write);
    const edits = rows.filter(isEdit);
    const size = ({ added, removed }: AccessRow) => added + removed;
    const mainAccess = [...edits].sort((a, b) => size(b) - size(a))[0] ?? writes[0] ?? rows[0];
    return present<FileHistoryEntry>({
      session: entry.session,
      ...involvementOf(rows),
      timestamp: timestampOf((edits.at(-1) ?? rows.at(-1))?.time),
      eventId: mainAccess && eventIdOf(mainAccess.key),
      reason: mainAccess && accesses.reasonFor(mainAccess),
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
