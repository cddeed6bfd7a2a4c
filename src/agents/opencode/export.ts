// What `opencode export` prints, and version 2's `opencode session export`: one session as one document.
import path from "node:path";
import type { WholeFormat } from "../agent";
import { count, filled, type Json, object, objects, parseDocument } from "../json";
import { type Message, readSession } from "./session";
import { firstFolder, messagesOfVersion2 } from "./version-2";

const BEGINS_WITH_INFO = /^\s*\{\s*"info"\s*:\s*\{[^]*?"id"\s*:\s*"ses_/;

/** A tool that it was passed through may have put the keys in another order. */
const beginsWithMessages = (text: string) =>
  /^\s*\{\s*"messages"\s*:\s*\[/.test(text) && /"projectID"\s*:/.test(text) && /"id"\s*:\s*"ses_/.test(text);

function messageOfVersion1(record: Json, position: number): Message {
  const info = object(record.info);
  const created = count(object(info.time).created);
  return { id: filled(info.id) ?? String(position), created, info, parts: objects(record.parts) };
}

export const exportFormat: WholeFormat = {
  name: "opencode-export",
  version: 1,
  owns: () => false,
  recognises: ({ text }) => BEGINS_WITH_INFO.test(text) || beginsWithMessages(text),
  read({ path: file, files }, out) {
    const document = object(parseDocument(files.text(file)));
    const given = object(document.info);
    const directory = filled(given.directory ?? object(given.location).directory);
    const id = filled(given.id) ?? path.parse(file).name;
    if (!Array.isArray(document.messages)) throw new Error("it has no list of messages");
    const records = objects(document.messages);
    const messages = records.some(({ info }) => info)
      ? records.map(messageOfVersion1)
      : messagesOfVersion2(records, directory);
    out.stats.totalLines += records.length;
    const forkedFrom = filled(object(given.fork).sessionID);
    const session = { id, top: filled(given.parentID) ?? id, info: { ...given, directory }, messages };
    readSession({ ...session, worktree: undefined, forkedFrom, firstFolder: firstFolder(records, directory) }, out);
  },
};
