import fs from "node:fs";
import path from "node:path";
import { entryOf } from "../../model/collections";
import { pathBelow } from "../../model/paths";
import { type FileInUse, QUIET_MS, runningForMs } from "../../model/running";
import type { Session } from "../../model/session";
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

/** The files in these folders that running sessions are editing. */
export function filesInUse(context: Context, folders: readonly string[]): FileInUse[] {
  const editors = new Map<string, Set<Session>>();
  const recent = context.catalog.select({ since: new Date(Date.now() - QUIET_MS) });
  for (const { row, session } of recent.filter((entry) => entry.session.isRunning && entry.origin === LOCAL_ORIGIN)) {
    const since = Date.parse(session.modifiedTime) - EDITING_MS;
    const writes = context.index.accesses
      .ofSession(row)
      .filter(({ write, outcome, time = since }) => write && ["ok", "unknown"].includes(outcome) && time >= since);
    for (const recorded of new Set(writes.map((write) => write.path))) {
      const file = fileMeant(context, recorded, session.cwd);
      if (file !== undefined) entryOf(editors, file, () => new Set()).add(session);
    }
  }
  return folders.flatMap((folder) => {
    const real = realPathOf(folder) ?? folder;
    return [...editors].flatMap(([file, sessions]) => {
      const below = pathBelow(real, file);
      return below === undefined ? [] : { path: path.join(folder, below), sessions: [...sessions] };
    });
  });
}
