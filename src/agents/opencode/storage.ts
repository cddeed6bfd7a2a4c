// The older layout: a JSON file for each session, message and part.
import path from "node:path";
import type { WholeFormat } from "../agent";
import { count, filled, isObject, type Json, object, parseDocument, parseJson } from "../json";
import { disk, type Files } from "../reading/bytes";
import { parseRow, topmost } from "../reading/rows";
import type { Recorder } from "../recorder";
import { type Message, readSession } from "./session";

/** An id becomes part of a path, so it must not lead anywhere else. */
const nameOf = (id: unknown) => (typeof id === "string" && /^[\w-]+$/.test(id) ? id : undefined);
const stemOf = (file: string) => path.parse(file).name;
const inStorage = (sessionFile: string, ...names: string[]) => path.join(sessionFile, "..", "..", "..", ...names);

/** In order of their ids, which ascend with time. */
function filesIn(folder: string, files: Files): string[] {
  const names = files.namesIn(folder).filter((name) => name.endsWith(".json"));
  return names.sort().map((name) => path.join(folder, name));
}

function messagesOf(file: string, session: string, files: Files, out: Recorder): Message[] {
  const recordIn = (one: string) => parseRow(out, path.basename(one), files.sideText(one));
  const messages = filesIn(inStorage(file, "message", session), files).flatMap((messageFile) => {
    const id = stemOf(messageFile);
    const info = recordIn(messageFile);
    if (!info) return [];
    const parts = filesIn(inStorage(file, "part", id), files)
      .map(recordIn)
      .filter(isObject);
    return { id, created: count(object(info.time).created), info, parts };
  });
  return messages.sort((a, b) => (a.created ?? 0) - (b.created ?? 0));
}

/** The folder shows that a message was added, and the last message that it has gone on. */
function sideFiles(file: string): string[] {
  const folder = inStorage(file, "message", stemOf(file));
  try {
    const last = filesIn(folder, disk).at(-1);
    return last ? [folder, last, inStorage(file, "part", stemOf(last))] : [folder];
  } catch {
    // Reading the session will say what is wrong.
    return [folder];
  }
}

function keptWith(file: string): ReturnType<NonNullable<WholeFormat["keptWith"]>> {
  const messages = filesIn(inStorage(file, "message", stemOf(file)), disk);
  const parts = messages.flatMap((message) => filesIn(inStorage(file, "part", stemOf(message)), disk));
  const project = inStorage(file, "project", `${nameOf(object(disk.sideJson(file)).projectID) ?? ""}.json`);
  const { worktree } = object(disk.sideJson(project));
  const excerpt = worktree === undefined ? "" : JSON.stringify({ worktree });
  return [...messages, ...parts, { path: project, excerpt }];
}

const isSession = ({ id, projectID, time }: Json) =>
  nameOf(id)?.startsWith("ses_") === true && projectID !== undefined && time !== undefined;

export const storageFormat: WholeFormat = {
  name: "opencode-storage",
  version: 1,
  owns: (relative) => /^[^/]+\/ses_[^/]+\.json$/.test(relative),
  recognises: ({ text }) => text.includes('"ses_') && isSession(object(parseJson(text))),
  sideFiles,
  keptWith,
  read({ path: file, files }, out) {
    const info = object(parseDocument(files.text(file)));
    const id = nameOf(info.id) ?? stemOf(file);
    const sibling = (name: string) => object(files.sideJson(path.join(file, "..", `${name}.json`)));
    const top = topmost(id, (child) => nameOf((child === id ? info : sibling(child)).parentID));
    const project = object(files.sideJson(inStorage(file, "project", `${nameOf(info.projectID) ?? ""}.json`)));
    readSession({ id, top, info, worktree: filled(project.worktree), messages: messagesOf(file, id, files, out) }, out);
  },
};
