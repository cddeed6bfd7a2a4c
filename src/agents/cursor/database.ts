// The editor's own record. Cursor calls a chat a composer, and a message a bubble.
import type { Database } from "../../sqlite/database";
import type { WholeFormat } from "../agent";
import { pathOfUri } from "../editors";
import { filled, type Json, list, object, objects, parseJson, string } from "../json";
import { columnsOf, databaseSideFiles, hasTables, readDatabase } from "../reading/databases";
import { digest, namedByPart, parseRow, partName, topmost } from "../reading/rows";
import { unknownTables } from "../reading/unread";
import { Recorder } from "../recorder";
import { readBubbles, timeOf } from "./bubbles";
import { BELOW, headersIn, unknownKeys, valueAt, workspaceOf } from "./keys";

const CHAT = "composerData";
const TEXT = "CAST(value AS TEXT)";

/** The file changes with every click in the editor, so this looks at the sizes of bubbles and never at their text. */
function partsIn(database: Database) {
  if (columnsOf(database, "cursorDiskKV").length === 0 && columnsOf(database, "ItemTable").length > 0) return [];
  const chats = database
    .all<{ key: string; size?: number; fields?: string }>(
      `SELECT key, octet_length(value) AS size, iif(json_valid(${TEXT}), json_extract(${TEXT},
         '$.subagentInfo.parentComposerId', '$.subagentComposerIds', '$.subComposerIds', '$.lastUpdatedAt', '$.name'), NULL) AS fields
       FROM cursorDiskKV WHERE ${BELOW} ORDER BY rowid DESC`,
      CHAT,
    )
    .map(({ key, size, fields }) => ({ id: key.slice(CHAT.length + 1), size, fields: list(parseJson(fields)) }));
  const ids = new Set(chats.map(({ id }) => id));
  const headers = headersIn(database);
  const parents = new Map<unknown, string>();
  for (const { id, fields } of chats) {
    const parent = filled(fields[0] ?? object(headers.get(id)?.subagentInfo).parentComposerId);
    if (parent && ids.has(parent)) parents.set(id, parent);
    for (const child of [...list(fields[1]), ...list(fields[2])]) parents.set(child, id);
  }
  const changes = `SELECT count(*), total(rowid), total(octet_length(value)) FROM cursorDiskKV WHERE ${BELOW}`;
  return chats.map((chat) => {
    const { name, workspaceIdentifier } = headers.get(chat.id) ?? {};
    const top = topmost(chat.id, (id) => parents.get(id));
    const stamp = digest(chat, name, workspaceIdentifier, database.get(changes, `bubbleId:${chat.id}`));
    return { part: partName(chat.id, top), stamp };
  });
}

/** In the order of the chat's list. One that the list lacks goes by its time. The oldest chats hold theirs inline. */
function bubblesOf(database: Database, id: string, chat: Json, out: Recorder): Json[] {
  const prefix = `bubbleId:${id}`;
  const rows = database.all<{ key: string; text: string }>(
    `SELECT key, ${TEXT} AS text FROM cursorDiskKV WHERE ${BELOW} AND value IS NOT NULL ORDER BY rowid`,
    prefix,
  );
  const unlisted = new Map<unknown, Json>();
  for (const { key, text } of rows) {
    const bubbleId = key.slice(prefix.length + 1);
    const bubble = parseRow(out, key, text);
    if (bubble) unlisted.set(bubbleId, { ...bubble, bubbleId });
  }
  if (unlisted.size === 0) return objects(chat.conversation);
  const listed = objects(chat.fullConversationHeadersOnly).flatMap(({ bubbleId, startedAtMs, completedAtMs }) => {
    const bubble = unlisted.get(bubbleId);
    unlisted.delete(bubbleId);
    return bubble ? [{ startedAtMs, completedAtMs, ...bubble }] : [];
  });
  let latest = "";
  const timed = [
    ...listed.map((bubble) => {
      const time = timeOf(bubble) ?? "";
      return { bubble, time: (latest = time > latest ? time : latest) };
    }),
    ...[...unlisted.values()].map((bubble) => ({ bubble, time: timeOf(bubble) ?? latest })),
  ];
  return timed.sort((a, b) => a.time.localeCompare(b.time)).map(({ bubble }) => bubble);
}

/** When several models try one prompt, each rival begins as a copy of the chat so far, which is its parent's work. */
function withoutParentsBubbles(database: Database, parent: string, bubbles: Json[]): Json[] {
  const contentOf = (bubble: Json) =>
    digest(bubble.type, timeOf(bubble), bubble.text, bubble.thinking, object(bubble.toolFormerData).toolCallId);
  const copied = new Set(bubblesOf(database, parent, {}, new Recorder()).map(contentOf));
  return bubbles.filter((bubble) => !copied.has(contentOf(bubble)));
}

/** What Cursor sent along with each prompt. */
function contextsOf(database: Database, id: string, bubbles: Json[]): Json[] {
  const prompts = bubbles.filter(({ type }) => type === 1);
  return prompts.map((bubble) => {
    const sent = valueAt(database, `messageRequestContext:${id}:${string(bubble.bubbleId) ?? ""}`);
    return { ...bubble, ...object(parseJson(sent)) };
  });
}

function folderIn({ workspaceIdentifier, workspaceUris, projectLayouts }: Json): string | undefined {
  const layout = object(parseJson(string(list(projectLayouts)[0])));
  const root = object(object(layout.listDirV2Result).directoryTreeRoot);
  return pathOfUri(object(workspaceIdentifier).uri ?? list(workspaceUris)[0]) ?? filled(root.absPath);
}

const branchIn = ({ gitStatusRaw }: Json) => /^On branch (\S+)/.exec(string(gitStatusRaw) ?? "")?.[1];

export const databaseFormat: WholeFormat = {
  name: "cursor-database",
  version: 1,
  owns: (relative) => relative === "state.vscdb",
  recognises: (opening, file) => hasTables(opening, file, ["cursorDiskKV"]),
  sideFiles: databaseSideFiles,
  parts: (file) => readDatabase(file, partsIn),
  unreadIn: (file) =>
    readDatabase(file, (database) => [...unknownTables(database, ["composerHeaders"]), ...unknownKeys(database)]),
  read({ path: file, part, files }, out) {
    const { id, top } = namedByPart(part);
    const { meta } = out;
    const readSessionIn = (database: Database) => {
      const stored = valueAt(database, `${CHAT}:${id}`);
      const own = stored === undefined ? undefined : parseRow(out, `${CHAT}:${id}`, stored);
      const all = bubblesOf(database, id, object(own), out);
      const bubbles =
        top !== id && own?.isBestOfNSubcomposer === true ? withoutParentsBubbles(database, top, all) : all;
      if (all.length === 0 && list(own?.fullConversationHeadersOnly).length > 0) {
        out.stats.unread = ["a chat lists messages, and none of them is under a known key"];
      }
      if (bubbles.length === 0) return;
      const header = headersIn(database, top).get(top);
      const chat = { ...(top === id && header), ...own };
      const contexts = contextsOf(database, id, bubbles);
      meta.sessionId = top;
      if (top !== id) meta.isSubagent = true;
      meta.summary = filled(header?.name) ?? filled(chat.name);
      meta.cwd = [object(header), chat, ...contexts].map(folderIn).find(Boolean) ?? workspaceOf(file, top);
      out.time(chat.createdAt);
      const contentAt = (key: unknown) =>
        typeof key === "string" && key.startsWith("composer.content.") ? valueAt(database, key) : undefined;
      const branches = new Map(contexts.map((context) => [context.bubbleId, branchIn(context)]));
      const branchAt = ({ bubbleId }: Json) => branches.get(bubbleId);
      readBubbles(bubbles, { id, chat, subagent: top === id ? undefined : id, contentAt, branchAt }, out);
      meta.branch = filled(object(chat.activeBranch).branchName) ?? meta.branch ?? filled(chat.createdOnBranch);
      out.time(chat.lastUpdatedAt);
    };
    readDatabase(file, readSessionIn, files);
  },
};
