// The keys of Cursor's databases that hold chats. `ItemTable` also holds login tokens, so it is only asked by key.
import fs from "node:fs";
import path from "node:path";
import type { Database } from "../../sqlite/database";
import { pathOfUri } from "../editors";
import { filled, type Json, object, objects, parseJson } from "../json";
import { disk } from "../reading/bytes";
import { columnsOf, readDatabase } from "../reading/databases";

/** A range, unlike LIKE, uses the index. Bind the prefix without its last colon. */
export const BELOW = "key > ?1 || ':' AND key < ?1 || ';'";

/** Values are text or blobs. As a blob, one with a NUL in it arrives whole. */
export function valueAt(database: Database, key: string): string | undefined {
  const sql = "SELECT CAST(value AS BLOB) AS value FROM cursorDiskKV WHERE key = ?";
  const row = database.get<{ value?: Uint8Array }>(sql, key);
  return row?.value && Buffer.from(row.value).toString();
}

const KNOWN_KINDS = ["composerData", "bubbleId", "messageRequestContext"];
/** Many kinds of key that begin with "composer" only hold the state of the editor's panes. */
const MAY_HOLD_CHATS =
  /^(?=[a-z]\w{0,40}$).*(?:session|message|conversation|chat|thread|transcript|bubble|composerData)/i;
const MOST_KINDS = 500;

/** The kinds of key that are named as if they held chats, and are not read. It skips from kind to kind in the index. */
export function unknownKeys(database: Database): string[] {
  if (!columnsOf(database, "cursorDiskKV").includes("key")) return [];
  const sql = "SELECT key FROM cursorDiskKV WHERE key > ? AND typeof(key) = 'text' ORDER BY key LIMIT 1";
  const kinds = new Set<string>();
  let after = "";
  for (let step = 0; step < MOST_KINDS; step++) {
    const key = database.get<{ key: string }>(sql, after)?.key;
    if (key === undefined) break;
    const [prefix, kind] = /^([^:.-]*)[:.-]/.exec(key) ?? [];
    if (kind !== undefined) kinds.add(kind);
    after = prefix === undefined ? key : `${prefix}\u{10ffff}`;
  }
  return [...kinds]
    .filter((kind) => !KNOWN_KINDS.includes(kind) && MAY_HOLD_CHATS.test(kind))
    .map((kind) => `keys of the kind ${kind} are not known`);
}

/** The chats in a list, or only the one with this id. */
function listed(database: Database, key: string, id?: string): Json[] {
  const rows = database.all<{ chat: string }>(
    `SELECT chat.value AS chat FROM ItemTable item,
       json_each(iif(json_valid(CAST(item.value AS TEXT)), CAST(item.value AS TEXT), '{}'), '$.allComposers') chat
     WHERE item.key = ?1 AND chat.type = 'object' AND (?2 IS NULL OR instr(chat.value, ?2))`,
    key,
    id,
  );
  return objects(rows.map(({ chat }) => parseJson(chat)));
}

/** By chat: its name and its folder. Newer versions have a table for them. */
export function headersIn(database: Database, id?: string): Map<unknown, Json> {
  const headers = columnsOf(database, "ItemTable").length > 0 ? listed(database, "composer.composerHeaders", id) : [];
  const columns = columnsOf(database, "composerHeaders");
  const sql = `SELECT composerId, CAST(value AS TEXT) AS value FROM composerHeaders WHERE ${id ? "composerId = ?" : "? IS NULL"}`;
  const rows =
    columns.includes("composerId") && columns.includes("value")
      ? database.all<{ composerId: string; value?: string }>(sql, id)
      : [];
  const tabled = rows.map(({ composerId, value }) => ({ ...object(parseJson(value)), composerId }));
  return new Map([...headers, ...tabled].map((header) => [header.composerId, header]));
}

function chatsOfWorkspace(storage: string): [string, string][] {
  const folder = pathOfUri(object(disk.sideJson(path.join(storage, "workspace.json"))).folder);
  if (!folder) return [];
  try {
    const chats = readDatabase(path.join(storage, "state.vscdb"), (database) =>
      listed(database, "composer.composerData"),
    );
    return chats.map(({ composerId }) => [filled(composerId) ?? "", folder]);
  } catch {
    // A workspace's database only tells a chat's folder, so the chat is read without it.
    return [];
  }
}

/** There may be thousands of workspaces, so one look serves all the chats that are read together. */
const WORKSPACES_REMEMBERED_MS = 30_000;
let workspaces: { root: string; at: number; folders: Map<string, string> } | undefined;

/** Older versions list a chat only in the database of its workspace. */
export function workspaceOf(globalDatabase: string, id: string): string | undefined {
  const root = path.join(globalDatabase, "..", "..", "workspaceStorage");
  if (
    workspaces?.root !== root ||
    (!workspaces.folders.has(id) && performance.now() - workspaces.at > WORKSPACES_REMEMBERED_MS)
  ) {
    const names = fs.existsSync(root) ? fs.readdirSync(root) : [];
    const folders = new Map(names.flatMap((name) => chatsOfWorkspace(path.join(root, name))));
    workspaces = { root, folders, at: performance.now() };
  }
  return workspaces.folders.get(id);
}
