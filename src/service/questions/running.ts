import fs from "node:fs";
import path from "node:path";
import { entryOf } from "../../model/collections";
import { pathBelow } from "../../model/paths";
import { type FileInUse, runningForMs } from "../../model/running";
import type { Session } from "../../model/session";
import type { StoredSession } from "../../store/sessions";
import type { Catalog } from "../catalog";
import type { Engine } from "../engine";

/** What a session wrote earlier than this before its last record, it is done with. */
const EDITING_MS = 10 * 60_000;

/** Marks the sessions that are running, and tells when the first of them no longer is. */
export class RunningMarks {
  private timer?: NodeJS.Timeout;

  constructor(private readonly onEnd: () => void) {}

  mark(entries: readonly StoredSession[]): void {
    this.close();
    const now = Date.now();
    let soonest = Infinity;
    for (const entry of entries) {
      const left = runningForMs(entry.session, now);
      if (left === 0) continue;
      entry.session = { ...entry.session, isRunning: true };
      soonest = Math.min(soonest, left);
    }
    if (soonest < Infinity) this.timer = setTimeout(this.onEnd, soonest).unref();
  }

  close(): void {
    clearTimeout(this.timer);
  }
}

const realPathOf = (file: string | undefined) =>
  file !== undefined && path.isAbsolute(file) && fs.existsSync(file) ? fs.realpathSync.native(file) : undefined;

/** Unlike in other answers, a file in another checkout is another file. */
async function fileMeant({ places }: Engine, recorded: string, cwd: string | undefined) {
  if (realPathOf(cwd) ?? realPathOf(path.dirname(recorded))) return realPathOf(recorded);
  return realPathOf((await places.locate([recorded], cwd))[0]?.localPath);
}

/** The files in these folders that running sessions are editing. */
export async function filesInUse(engine: Engine, catalog: Catalog, folders: readonly string[]): Promise<FileInUse[]> {
  const editors = new Map<string, Set<Session>>();
  for (const { row, session } of catalog.entries.filter((entry) => entry.session.isRunning)) {
    const since = Date.parse(session.modifiedTime) - EDITING_MS;
    const writes = engine.index.accesses
      .ofSession(row)
      .filter(({ write, outcome, time = since }) => write && ["ok", "unknown"].includes(outcome) && time >= since);
    for (const recorded of new Set(writes.map((write) => write.path))) {
      const file = await fileMeant(engine, recorded, session.cwd);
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
