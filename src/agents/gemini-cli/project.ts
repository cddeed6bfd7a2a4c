// A chat names its project only by a hash. The folder itself is in files beside it, or has to be found.
import { createHash } from "node:crypto";
import path from "node:path";
import { isAbsolutePath } from "../../model/paths";
import { filled, type Json, object, objects, parseJson } from "../json";
import { type Files, slice } from "../reading/bytes";
import { partsOf, textsOf } from "./parts";

const IN_CHATS = /^(.*)[\\/]chats[\\/](?:([^\\/]+)[\\/])?[^\\/]+$/;
const HASH = /^[0-9a-f]{64}$/;
const LONGEST_PATH = 4096;
const OPENING_BYTES = 256 * 1024;
const IN_OPENING_CONTEXT = /(?:Workspace Directories:\**\s+- |working in the directory: )(.+)/;

const hashOf = (folder: string) => createHash("sha256").update(folder).digest("hex");
const markerIn = (project: string) => path.join(project, ".project_root");
const registryOf = (project: string) => path.join(project, "..", "..", "projects.json");

/** A subagent's file is in a folder with the id of its parent. */
export const parentOf = (file: string): string | undefined => IN_CHATS.exec(file)?.[2];

export function projectFiles(file: string): string[] {
  const project = IN_CHATS.exec(file)?.[1];
  if (!project) return [];
  // The registry changes with each new project, so only the folders that have no marker follow it.
  return HASH.test(path.basename(project)) ? [markerIn(project), registryOf(project)] : [markerIn(project)];
}

export function recordedRoot(file: string, files: Files): string | undefined {
  const project = IN_CHATS.exec(file)?.[1];
  if (!project) return undefined;
  const marked = filled(files.sideText(markerIn(project)))?.trim();
  if (marked) return marked;
  const name = path.basename(project);
  const projects = Object.entries(object(object(files.sideJson(registryOf(project))).projects));
  return projects.find(([folder, slug]) => slug === name || hashOf(folder) === name)?.[0];
}

/** The folder with this hash, among those above the paths that the opening context and the calls name. */
export function rootWithHash(hash: string | undefined, messages: readonly Json[]): string | undefined {
  if (!hash) return undefined;
  const tried = new Set<string>();
  const calls = messages.flatMap(({ toolCalls }) => objects(toolCalls));
  const values = calls.flatMap(({ args, resultDisplay }) => [
    ...Object.values(object(args)),
    object(resultDisplay).filePath,
  ]);
  const told = textsOf(partsOf(messages[0]?.content)).map((text) => IN_OPENING_CONTEXT.exec(text)?.[1]);
  for (const value of [...told, ...values]) {
    let folder = typeof value === "string" && value.length < LONGEST_PATH ? value : "";
    while (isAbsolutePath(folder) && !tried.has(folder)) {
      if (hashOf(folder) === hash) return folder;
      tried.add(folder);
      folder = folder.replace(/[\\/][^\\/]*$/, "");
    }
  }
  return undefined;
}

/** For a log that is kept without the files beside it. Its relative paths need the folder from the first record on. */
export function rootInOpening(file: string, files: Files): string | undefined {
  const opening = files.withBytes(file, (bytes) => slice(bytes, 0, OPENING_BYTES).toString());
  const [header, ...records] = opening.split("\n").map((line) => object(parseJson(line)));
  const messages = records.flatMap((record) =>
    record.id === undefined ? objects(object(record.$set).messages) : [record],
  );
  return rootWithHash(filled(header?.projectHash), messages);
}
