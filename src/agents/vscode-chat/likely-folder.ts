// A side log names no folder, and a remote host has no workspace.json. The paths in its calls are the evidence.
import type { ToolCall } from "../../model/events";
import { isAbsolutePath, parentOf, pathKey, slashed } from "../../model/paths";
import { object, string } from "../json";

/** Instructions, skills, saved output and scratch files are read from such places in any project. */
const ASIDE = /\/(?:\.[^/]+|AppData|Library|workspaceStorage|globalStorage)(?:\/|$)|^\/(?:tmp|usr|etc)(?:\/[^/]+)?$/;
const CHANGE_OF_FOLDER = /^\s*cd +(?:"([^"$]+)"|'([^']+)'|([^\s;&|$]+))/;

function foldersOf({ name, toolKind, target = "", files, input }: ToolCall): string[] {
  if (toolKind === "shell") return CHANGE_OF_FOLDER.exec(target)?.slice(1).filter(Boolean) ?? [];
  if (name === "list_dir") return files.map(({ path }) => path);
  const { includePattern, query } = object(input);
  const pattern = string(name === "file_search" ? query : includePattern)?.replace(/[*?{].*/s, "x");
  return [...files.map(({ path }) => path), pattern ?? ""].flatMap((path) => parentOf(slashed(path)) ?? []);
}

/** The deepest folder that holds most of what the calls name. It is the workspace, or one in it. */
export function folderOfCalls(calls: readonly ToolCall[]): string | undefined {
  const all = calls.flatMap(foldersOf).filter(isAbsolutePath).map(slashed);
  const plain = all.filter((folder) => !ASIDE.test(folder));
  const named = plain.length > 0 ? plain : all;
  const counts = new Map<string, number>();
  let deepest: string | undefined;
  for (const start of named) {
    for (let folder: string | undefined = start; folder; folder = parentOf(folder)) {
      const count = (counts.get(pathKey(folder)) ?? 0) + 1;
      counts.set(pathKey(folder), count);
      if (count > named.length / 2 && folder.length > (deepest?.length ?? 0)) deepest = folder;
    }
  }
  // The disk's root says nothing.
  return deepest && parentOf(deepest) ? deepest : undefined;
}
