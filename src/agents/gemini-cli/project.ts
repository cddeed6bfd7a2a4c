// A chat names its project only by a hash. The folder itself is in files beside it, or has to be found.
import { createHash } from "node:crypto";
import path from "node:path";
import { isAbsolutePath } from "../../model/paths";
import { filled, type Json, object, objects, parseJson } from "../json";
import { disk, type Files, slice } from "../reading/bytes";
import { partsOf, textsOf } from "./parts";

const IN_CHATS = /^(.*)[\\/]chats[\\/](?:([^\\/]+)[\\/])?[^\\/]+$/;
const HASH = /^[0-9a-f]{64}$/;
const LONGEST_PATH = 4096;
const OPENING_BYTES = 256 * 1024;
const IN_OPENING_CONTEXT = /(?:Workspace Directories:\**\s+- |working in the directory: )(.+)/;

const hashOf = (folder: string) => createHash("sha256").update(folder).digest("hex");
const markerIn = (project: string) => path.join(project, ".project_root");
const registryOf = (project: string) => path.join(project, "..", "..", "projects.json");

const registryIn = (project: string, files: Files) => object(object(files.sideJson(registryOf(project))).projects);

function registryEntryOf(project: string, files: Files): [root: string, slug: unknown] | undefined {
  const name = path.basename(project);
  return Object.entries(registryIn(project, files)).find(([root, slug]) => slug === name || hashOf(root) === name);
}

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
  return registryEntryOf(project, files)?.[0];
}

/** Of the registry, which names every project, only this one's entry. */
export function ownProjectFiles(file: string): (string | { path: string; excerpt: string })[] {
  const [marker, registry] = projectFiles(file);
  if (!marker || !registry) return projectFiles(file);
  const entry = registryEntryOf(path.dirname(marker), disk);
  return [marker, { path: registry, excerpt: entry ? JSON.stringify({ projects: Object.fromEntries([entry]) }) : "" }];
}

/** The folder below `tmp` for a project. One that has no slug yet goes by its hash, from which the agent copies it. */
export function projectNameOf(root: string, tmp: string): string {
  const slug = filled(registryIn(path.join(tmp, "project"), disk)[root]);
  return slug ?? hashOf(root);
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
