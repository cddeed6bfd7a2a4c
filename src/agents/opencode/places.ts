// Where OpenCode keeps sessions, and so does an agent that is built on it.
import path from "node:path";
import type { Machine } from "../agent";

/** Folders beside the database. The others that are met are projects in `storage/session`. */
const NO_SESSIONS = /\/|^(?:storage|snapshot|log|bin|tool-output|worktree|project|repos)$/;

export const mayHoldSessions = (relative: string): boolean => !NO_SESSIONS.test(relative);

/** `database` is the value of the variable that moves the database. */
export function dataFolders({ home, env }: Machine, program: string, database: string | undefined): string[] {
  const root = path.join(env.XDG_DATA_HOME || path.join(home, ".local", "share"), program);
  const moved = database && database !== ":memory:" ? [path.resolve(root, database)] : [];
  return [root, path.join(root, "storage", "session"), ...moved];
}
