// A side log names no folder, and a remote host has no workspace.json. These are the folders that its calls name.
import type { ToolCall } from "../../model/events";
import { parentOf, slashed } from "../../model/paths";
import { object, string } from "../json";

const CHANGE_OF_FOLDER = /^\s*cd +(?:"([^"$]+)"|'([^']+)'|([^\s;&|$]+))/;

export function foldersOf({ name, toolKind, target = "", files, input }: ToolCall): string[] {
  if (toolKind === "shell") return CHANGE_OF_FOLDER.exec(target)?.slice(1).filter(Boolean) ?? [];
  if (name === "list_dir") return files.map(({ path }) => path);
  const { includePattern, query } = object(input);
  const pattern = string(name === "file_search" ? query : includePattern)?.replace(/[*?{].*/s, "x");
  return [...files.map(({ path }) => path), pattern ?? ""].flatMap((path) => parentOf(slashed(path)) ?? []);
}
