import type { FileChange, Hunk, Replacement } from "../../model/changes";
import type { FileTouch, ToolCall, ToolKind } from "../../model/events";
import { isWindowsPath, joinPath } from "../../model/paths";
import { count, filled, type Json, list, object, objects } from "../json";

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

export const describeRead = (files: FileTouch[]): Described => ({ toolKind: "read", target: files[0]?.path, files });

/** Where a command ran: in the folder that `value` names, if it holds one. */
export const workingFolder = (value: unknown, cwd: string | undefined): string | undefined =>
  readOf(value, cwd)[0]?.path ?? cwd;

/** Only a POSIX shell's command is kept as a script. On Windows, agents mostly run PowerShell. */
export function describeShell(
  text: string | undefined,
  cwd: string | undefined,
  isPosix = !isWindowsPath(cwd ?? ""),
): Described {
  return { toolKind: "shell", target: text, files: [], scripts: text && isPosix ? [{ text, cwd }] : undefined };
}

/** A program and its arguments as a POSIX shell's command. */
export const shellCommand = (words: readonly string[]): string =>
  words.map((word) => (/^[\w./:,@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");

/** For a tool that no reader knows: a path in its input was perhaps read. */
export function guessedReads(input: unknown, cwd: string | undefined): FileTouch[] {
  const fields = object(input);
  const path = PATH_FIELDS.map((name) => filled(fields[name])).find((value) => value && !URL.test(value));
  return readOf(path, cwd).map((touch) => ({ ...touch, outcome: "unknown" }));
}

/** A tool that names no file: its kind, and the fields that may say what it acts on. */
export type Fileless = [kind: ToolKind, ...fields: string[]];

/** Describes a call of a tool that names no file, or of one that the reader does not know. */
export function describeOther(known: Fileless | undefined, input: Json, cwd: string | undefined): Described {
  const [toolKind = "other", ...fields] = known ?? [];
  const files = known ? [] : guessedReads(input, cwd);
  return { toolKind, target: fields.map((field) => filled(input[field])).find(Boolean) ?? files[0]?.path, files };
}

export function replacementOf(oldText: unknown, newText: unknown, all?: unknown): Replacement[] {
  return typeof oldText === "string" && typeof newText === "string" ? [{ oldText, newText, all: all === true }] : [];
}

/** Hunks recorded as `{ oldStart, newStart, lines }`. */
export function recordedHunks(value: unknown): Hunk[] {
  return objects(value).map((hunk) => ({
    oldStart: count(hunk.oldStart),
    newStart: count(hunk.newStart),
    lines: list(hunk.lines).filter((line): line is string => typeof line === "string" && !line.startsWith("\\")),
  }));
}
