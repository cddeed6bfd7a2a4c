// What `opencode export` prints: one session as one document.
import path from "node:path";
import type { WholeFormat } from "../agent";
import { count, filled, object, objects, parseDocument } from "../json";
import { readSession } from "./session";

const BEGINS_WITH_INFO = /^\s*\{\s*"info"\s*:\s*\{[^]*?"id"\s*:\s*"ses_/;

export const exportFormat: WholeFormat = {
  name: "opencode-export",
  version: 1,
  owns: () => false,
  recognises: ({ text }) => BEGINS_WITH_INFO.test(text),
  read({ path: file, files }, out) {
    const document = object(parseDocument(files.text(file)));
    const info = object(document.info);
    const id = filled(info.id) ?? path.parse(file).name;
    const messages = objects(document.messages).map((message, position) => {
      const about = object(message.info);
      const created = count(object(about.time).created);
      return { id: filled(about.id) ?? String(position), created, info: about, parts: objects(message.parts) };
    });
    out.stats.totalLines += messages.length;
    readSession({ id, top: filled(info.parentID) ?? id, info, worktree: undefined, messages }, out);
  },
};
