// Finds the files in agents' folders that no format owns. They are looked for when someone asks, so indexing pays nothing.
import fs from "node:fs";
import path from "node:path";
import type { Agent } from "../../agents/agent";
import { isAgentsFile } from "../../agents/agents";
import { soundsLikeSessions } from "../../agents/reading/unread";
import type { ListedFolder } from "../../store/listed-folders";
import { mayEnter, mayHold } from "../indexing/scan";
import { isNamedLikeTranscript } from "./resemblance";

/** How far it looks into a folder that the agent's reader does not enter. */
const MOST = { depth: 4, folders: 50 };

export const stemOf = (file: string): string => path.basename(file).split(".", 1)[0] ?? "";

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function filesBelow(top: string): string[] {
  const files: string[] = [];
  const folders = [{ folder: top, depth: 1 }];
  for (const { folder, depth } of folders) {
    for (const entry of entriesOf(folder)) {
      const inner = path.join(folder, entry.name);
      if (entry.isFile()) files.push(inner);
      else if (entry.isDirectory() && depth < MOST.depth && folders.length < MOST.folders) {
        folders.push({ folder: inner, depth: depth + 1 });
      }
    }
  }
  return files;
}

/** With a dot in its name, it is an editor's folder for some extension. */
const isNamedForSessions = (name: string) => soundsLikeSessions(name) && !name.includes(".");

/** Those that are named like transcripts. `isRead` tells of a folder that it is listed in its own right. */
export function straysIn(
  agent: Agent,
  { path: folder, prefix }: ListedFolder,
  isRead: (folder: string) => boolean,
): string[] {
  const unowned: string[] = [];
  const owned: string[] = [];
  for (const entry of entriesOf(folder)) {
    const { name } = entry;
    if (entry.isFile()) (mayHold(agent, prefix + name) ? owned : unowned).push(folder + path.sep + name);
    else if (entry.isDirectory() && isNamedForSessions(name) && !mayEnter(agent, prefix + name)) {
      const inner = path.join(folder, name);
      if (!isRead(inner)) for (const file of filesBelow(inner)) unowned.push(file);
    }
  }
  const strays = unowned.filter((file) => isNamedLikeTranscript(file) && !isAgentsFile(file));
  if (strays.length === 0) return [];
  // What is named after a transcript beside it, or is read with one, is a part or a copy of that.
  const stems = new Set(owned.map(stemOf));
  const sideFiles = new Set(
    owned.flatMap(
      (file) => agent.formats.find((one) => one.owns(prefix + path.basename(file)))?.sideFiles?.(file) ?? [],
    ),
  );
  return strays.filter((file) => !stems.has(stemOf(file)) && !sideFiles.has(file));
}
