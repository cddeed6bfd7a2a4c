import type { Database } from "../../sqlite/database";
import type { WholeFormat } from "../agent";
import { count, filled, parseJson, string } from "../json";
import { databaseSideFiles, hasTables, readDatabase } from "../reading/databases";
import { digest, namedByPart, partName, topmost } from "../reading/rows";
import { unknownTables } from "../reading/unread";
import type { Recorder } from "../recorder";
import { type Message, readSession } from "./session";
import { type SessionRow, Tables } from "./tables";
import { acrossUpgrade, withoutEchoes } from "./upgrade";
import { firstFolder, messagesOfVersion2 } from "./version-2";

/** Version 1, version 2, and the previews of version 2. */
const LAYOUTS = [
  ["session", "message", "part"],
  ["session_v2", "session_message"],
  ["session", "session_message", "project"],
];

/** Named like sessions, but they hold links, settings, prompts that wait for their turn, or repeat what is read. */
const NO_CONVERSATIONS = [
  "session_share",
  "session_context_epoch",
  "session_inbox",
  "session_input",
  "session_entry",
  "kilo_board_message",
];

type Adapter = (message: Message) => Message;

function partsIn(database: Database) {
  const tables = new Tables(database);
  const sessions = tables.sessions();
  const parents = new Map(sessions.map(({ id, parent_id }) => [id, filled(parent_id)]));
  const parentOf = (id: string) => (parents.has(parents.get(id) ?? "") ? parents.get(id) : undefined);
  return sessions.map((session) => ({
    part: partName(session.id, topmost(session.id, parentOf)),
    stamp: digest(session, tables.stateOf(session.id)),
  }));
}

function unreadIn(database: Database): string[] {
  const { names } = new Tables(database);
  const hasSessions = names.includes("session") || names.includes("session_v2");
  return unknownTables(database, [...(hasSessions ? names : []), ...NO_CONVERSATIONS]);
}

/** A project names only its main checkout. A session says how far below its own checkout it is. */
function checkoutOf({ directory, path }: SessionRow, main: string | undefined): string | undefined {
  const folder = filled(directory);
  const below = string(path);
  if (main === undefined || folder === undefined || below === undefined) return main;
  if (below === "") return folder;
  return folder.replaceAll("\\", "/").endsWith(`/${below}`) ? folder.slice(0, -below.length - 1) : undefined;
}

function readSessionIn(tables: Tables, part: string | undefined, adapt: Adapter, out: Recorder): void {
  const { id, top } = namedByPart(part);
  const [row] = tables.sessions(id);
  if (!row) return;
  const folder = filled(row.directory);
  const originals = tables.messagesOfVersion1(id, out);
  const records = tables.recordsOfVersion2(id, out);
  const join = row.table === "session_v2" ? acrossUpgrade : withoutEchoes;
  const messages = join(originals.map(adapt), messagesOfVersion2(records, folder));
  const created = count(row.time_created);
  const forkedFrom = filled(row.fork_session_id) ?? tables.forkedFrom(created ?? 0, messages);
  const info = { ...row, projectID: row.project_id, revert: parseJson(string(row.revert)), time: { created } };
  const worktree = checkoutOf(row, tables.worktreeOf(filled(row.project_id)));
  readSession({ id, top, info, worktree, forkedFrom, firstFolder: firstFolder(records, folder), messages }, out);
}

/** `adapt` is for an agent that is built on OpenCode, and stores messages of its own kinds. */
export const databaseFormatWith = (adapt: Adapter): WholeFormat => ({
  name: "opencode-database",
  version: 1,
  owns: (relative) => /^[^/]+\.(?:db|sqlite3?)$/i.test(relative),
  recognises: (opening, file) => LAYOUTS.some((tables) => hasTables(opening, file, tables)),
  sideFiles: databaseSideFiles,
  parts: (file) => readDatabase(file, partsIn),
  unreadIn: (file) => readDatabase(file, unreadIn),
  read({ path: file, part, files }, out) {
    const read = (database: Database) => {
      readSessionIn(new Tables(database), part, adapt, out);
    };
    readDatabase(file, read, files);
  },
});

export const databaseFormat = databaseFormatWith((message) => message);
