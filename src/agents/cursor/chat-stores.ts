// The CLI's own record of a chat. Only recent versions write a transcript beside it.
import fs from "node:fs";
import path from "node:path";
import type { Machine, UnreadStore } from "../agent";
import { readDatabase } from "../reading/databases";
import { namesIn } from "../reading/unread";

function storesOn({ home, env }: Machine) {
  const roots = [env.CURSOR_CONFIG_DIR, path.join(home, ".cursor")];
  roots.push(path.join(env.XDG_CONFIG_HOME || path.join(home, ".config"), "cursor"));
  return [...new Set(roots)]
    .flatMap((root) => (root ? path.join(root, "chats") : []))
    .flatMap((chats) => namesIn(chats).map((project) => path.join(chats, project)))
    .flatMap((project) => namesIn(project).map((id) => ({ id, path: path.join(project, id, "store.db") })));
}

/** The CLI makes a store as it starts, before anything is said. */
function isEmpty(file: string): boolean {
  const sql = "SELECT 1 WHERE EXISTS (SELECT 1 FROM meta) AND NOT EXISTS (SELECT 1 FROM blobs)";
  return !fs.existsSync(file) || readDatabase(file, (database) => database.get(sql) !== undefined);
}

export const chatStores: UnreadStore = {
  why: "a chat with no transcript; the format of store.db is not known",
  sessions: storesOn,
  isEmpty,
};
