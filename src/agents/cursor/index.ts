import path from "node:path";
import type { Agent } from "../agent";
import { userFolderOf } from "../editors";
import { chatStores } from "./chat-stores";
import { databaseFormat } from "./database";
import { transcriptFormat } from "./transcript";

export const cursor: Agent = {
  id: "cursor",
  label: "Cursor",
  mark: { letters: "CU", color: "#5c6b7a" },
  folders(machine) {
    const roots = [machine.env.CURSOR_CONFIG_DIR, path.join(machine.home, ".cursor")];
    const projects = roots.flatMap((root) => (root ? path.join(root, "projects") : []));
    return [...projects, path.join(userFolderOf("Cursor", machine), "globalStorage")];
  },
  enters: (relative) => /^[^/]+(?:$|\/agent-transcripts(?:$|\/))/.test(relative),
  // Beside the database are an index for searching it, and the folders of the editor's extensions.
  otherFiles: /\/Cursor\/User\/globalStorage\/(?:conversation-search\.db|[^/]+\.[^/]+\/[^/]+)$/,
  formats: [databaseFormat, transcriptFormat],
  unreadStores: [chatStores],
  // A chat in the database is the editor's, and opens only there.
  resume: (id, format) =>
    format === transcriptFormat.name
      ? { command: "cursor-agent", args: ["--resume", id], onlyInOwnFolder: true }
      : undefined,
};
