import fs from "node:fs";
import path from "node:path";
import { entryOf, groupBy } from "../../model/collections";
import { pathBelow } from "../../model/paths";
import { type FileInUse, QUIET_MS, runningForMs } from "../../model/running";
import type { Session } from "../../model/session";
import type { AccessRow } from "../../store/accesses";
import type { StoredSession } from "../../store/sessions";
import { LOCAL_ORIGIN } from "../../store/source-tables";
import type { Context } from "../context";

/** What a session wrote earlier than this before its last record, it is done with. */
const EDITING_MS = 10 * 60_000;

/** Tells which sessions are running, and when one that was asked about no longer is. */
export class RunningSessions {
  /** By session id. */
  private readonly timers = new Map<string, NodeJS.Timeout>();

  constructor(private readonly onEnd: (id: string) => void) {}

  has(session: Session): boolean {
    const { id } = session;
    // What came through git shows the session as it was then, and says nothing of now.
    const leftMs = session.author || session.isColleagues ? 0 : runningForMs(session, Date.now());
    if (leftMs === 0) return false;
    const end = () => {
      this.timers.delete(id);
      this.onEnd(id);
    };
    clearTimeout(this.timers.get(id));
    this.timers.set(id, setTimeout(end, leftMs).unref());
    return true;
  }

  close(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
  }
}

const realPathOf = (file: string | undefined) =>
  file !== undefined && path.isAbsolute(file) && fs.existsSync(file) ? fs.realpathSync.native(file) : undefined;

/** Unlike in other answers, a file in another checkout is another file. */
function fileMeant({ places }: Context, recorded: string, cwd: string | undefined) {
  if (realPathOf(cwd) ?? realPathOf(path.dirname(recorded))) return realPathOf(recorded);
  return realPathOf(places.locate(recorded, { cwd }).localPath);
}

/** This machine's sessions that have written in the last minutes, whether or not the service watches. */
export function sessionsAtWork({ catalog }: Context): StoredSession[] {
  const now = Date.now();
  return catalog
    .select({ since: new Date(now - QUIET_MS) })
    .filter(({ origin, session }) => origin === LOCAL_ORIGIN && runningForMs(session, now) > 0);
}

/** What a session has lately written, by the file on disk. */
function lateWritesOf(context: Context, { row, session }: StoredSession): { file: string; writes: AccessRow[] }[] {
  const since = Date.parse(session.modifiedTime) - EDITING_MS;
  const all = context.index.accesses
    .ofSession(row)
    .filter(({ write, outcome, time = since }) => write && ["ok", "unknown"].includes(outcome) && time >= since);
  return [...groupBy(all, (write) => write.path)].flatMap(([recorded, writes]) => {
    const file = fileMeant(context, recorded, session.cwd);
    return file === undefined ? [] : { file, writes };
  });
}

/** The writes by which sessions count as editing this file now. */
export function currentEditsOf(context: Context, given: string): AccessRow[] {
  const real = realPathOf(given);
  return sessionsAtWork(context)
    .flatMap((entry) => lateWritesOf(context, entry))
    .flatMap(({ file, writes }) => (file === real ? writes : []));
}

/** The files in these folders that running sessions are editing. */
export function filesInUse(context: Context, folders: readonly string[]): FileInUse[] {
  const editors = new Map<string, Set<Session>>();
  for (const entry of sessionsAtWork(context).filter(({ session }) => session.isRunning)) {
    for (const { file } of lateWritesOf(context, entry)) entryOf(editors, file, () => new Set()).add(entry.session);
  }
  return folders.flatMap((folder) => {
    const real = realPathOf(folder) ?? folder;
    return [...editors].flatMap(([file, sessions]) => {
      const below = pathBelow(real, file);
      return below === undefined ? [] : { path: path.join(folder, below), sessions: [...sessions] };
    });
  });
}
