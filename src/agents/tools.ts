import type { FileChange, Hunk } from "../model/changes";
import type { FileTouch, ToolCall } from "../model/events";
import { joinPath } from "../model/paths";
import { count, filled, list, object, objects } from "./json";

/** What a call sets out to do. */
export type Described = Pick<ToolCall, "toolKind" | "target" | "files" | "scripts">;

const PATH_FIELDS = ["file_path", "filePath", "notebook_path", "notebookPath", "absolute_path", "target_file", "path"];
const URL = /^[a-z][a-z0-9+.-]+:\/\//i;

/** A read of the path in `value`, if it holds one. */
export function readOf(value: unknown, cwd: string | undefined): FileTouch[] {
  const path = filled(value);
  return path ? [{ path: joinPath(cwd, path), operation: "read" }] : [];
}

/** A write of the path in `value`, if it holds one. */
export const writeOf = (value: unknown, cwd: string | undefined, change: FileChange): FileTouch[] =>
  readOf(value, cwd).map(({ path }) => ({ path, operation: "write", change }));

export const describeEdit = (files: FileTouch[]): Described => ({ toolKind: "edit", target: files[0]?.path, files });

/** For a tool that no reader knows: a path in its input was perhaps read. */
export function guessedReads(input: unknown, cwd: string | undefined): FileTouch[] {
  const fields = object(input);
  const path = PATH_FIELDS.map((name) => filled(fields[name])).find((value) => value && !URL.test(value));
  return readOf(path, cwd).map((touch) => ({ ...touch, outcome: "unknown" }));
}

/** Hunks recorded as `{ oldStart, newStart, lines }`. */
export function recordedHunks(value: unknown): Hunk[] {
  return objects(value).map((hunk) => ({
    oldStart: count(hunk.oldStart),
    newStart: count(hunk.newStart),
    lines: list(hunk.lines).filter((line): line is string => typeof line === "string" && !line.startsWith("\\")),
  }));
}
