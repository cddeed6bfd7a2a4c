// What other files of Codex's say about a rollout.
import path from "node:path";
import { filled, type Json, object, parseJson } from "../json";
import { disk, type Files } from "../reading/bytes";
import { Recorder } from "../recorder";
import { parentOf, timeOfId } from "./threads";

const USUAL_PLACE = /^(.*)[\\/](archived_)?sessions[\\/]/i;

/** Codex's own folder, if the file is in its usual place. */
const rootOf = (file: string) => USUAL_PLACE.exec(file)?.[1];

/** Codex moves a thread's files when it is archived. */
export const isArchived = (file: string): boolean => USUAL_PLACE.exec(file)?.[2] !== undefined;

export function namesFile(file: string): string[] {
  const root = rootOf(file);
  return root === undefined ? [] : [path.join(root, "session_index.jsonl")];
}

/** One file names all threads, so it is parsed once, not for each of them. */
let latest: { stamp: string; names: Map<unknown, string | undefined> } | undefined;

function namesIn(file: string, files: Files): Map<unknown, string | undefined> {
  const stamp = `${files.stamp(file)} ${file}`;
  if (latest?.stamp !== stamp) {
    const entries = (files.sideText(file) ?? "").split("\n").map((line) => object(parseJson(line)));
    latest = { stamp, names: new Map(entries.map((entry) => [entry.id, filled(entry.thread_name)])) };
  }
  return latest.names;
}

export function nameOf(thread: string | undefined, file: string, files: Files): string | undefined {
  try {
    return namesFile(file).map((names) => namesIn(names, files).get(thread))[0];
  } catch {
    return undefined;
  }
}

/** The one line of the names that is this thread's. */
export function ownName(thread: string | undefined, file: string): { path: string; excerpt: string }[] {
  const name = nameOf(thread, file, disk);
  const excerpt = `${JSON.stringify({ id: thread, thread_name: name })}\n`;
  return name === undefined ? [] : namesFile(file).map((names) => ({ path: names, excerpt }));
}

function foldersOf(thread: string, near: string): string[] {
  const root = rootOf(near);
  const time = timeOfId(thread);
  if (root === undefined || time === undefined) return [path.dirname(near)];
  const date = new Date(time);
  const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, "0"));
  return [path.dirname(near), path.join(root, "sessions", ...day), path.join(root, "archived_sessions")];
}

function headerOf(thread: string, near: string, files: Files): Json {
  for (const folder of foldersOf(thread, near)) {
    try {
      const name = files.namesIn(folder).find((entry) => entry.includes(`-${thread}.jsonl`));
      if (name === undefined) continue;
      const records: Json[] = [];
      files.withBytes(path.join(folder, name), (bytes) =>
        new Recorder().readLines(bytes, { offset: 0, line: 1 }, (record) => records.push(record), 1024),
      );
      return object(records[0]?.payload);
    } catch {
      // This folder cannot be read, but the rollout may be in the next one.
    }
  }
  return {};
}

/** The session above a thread that may be a subagent itself. Older versions record only each one's parent. */
export function sessionAbove(thread: string, near: string, files: Files): string {
  const chain = new Set([thread]);
  for (const link of chain) chain.add(parentOf(headerOf(link, near, files)) ?? link);
  return [...chain].at(-1) ?? thread;
}
