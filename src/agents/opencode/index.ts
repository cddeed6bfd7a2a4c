import path from "node:path";
import type { Agent } from "../agent";
import { databaseFormat } from "./database";
import { exportFormat } from "./export";
import { storageFormat } from "./storage";

/** Folders beside the database. The others that are met are projects in `storage/session`. */
const NO_SESSIONS = /\/|^(?:storage|snapshot|log|bin|tool-output|worktree|project|repos)$/;

export const opencode: Agent = {
  id: "opencode",
  label: "OpenCode",
  mark: { letters: "OC", color: "#846a0c" },
  folders({ home, env }) {
    const root = path.join(env.XDG_DATA_HOME || path.join(home, ".local", "share"), "opencode");
    const moved = env.OPENCODE_DB && env.OPENCODE_DB !== ":memory:" ? [path.resolve(root, env.OPENCODE_DB)] : [];
    return [root, path.join(root, "storage", "session"), ...moved];
  },
  enters: (relative) => !NO_SESSIONS.test(relative),
  formats: [databaseFormat, storageFormat, exportFormat],
  questionTools: ["question"],
  resume: (id) => ({ command: "opencode", args: ["--session", id] }),
};
