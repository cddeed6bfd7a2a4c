// Where VS Code and its kin keep their data, and how they write paths.
import path from "node:path";
import type { Machine } from "./agent";
import { filled, isObject } from "./json";

/** The "User" folder of a desktop editor, by the name of its data folder. */
export function userFolderOf(editor: string, { home, env, platform }: Machine): string {
  const byPlatform: Partial<Record<NodeJS.Platform, string>> = {
    win32: env.APPDATA || path.join(home, "AppData", "Roaming"),
    darwin: path.join(home, "Library", "Application Support"),
  };
  const data = env.VSCODE_APPDATA || (byPlatform[platform] ?? (env.XDG_CONFIG_HOME || path.join(home, ".config")));
  return path.join(data, editor, "User");
}

const DESKTOPS = ["Code", "Code - Insiders", "Code - OSS", "VSCodium", "Cursor", "Windsurf", "Positron"];
const SERVERS = [".vscode-server", ".vscode-server-insiders", ".vscode-remote", ".vscodium-server", ".cursor-server"];

/** The "User" folders of every build that may be on this machine, servers for remote windows too. */
export function editorUserFolders(machine: Machine): string[] {
  const { home, env, editorUserFolder } = machine;
  return [
    ...DESKTOPS.map((editor) => userFolderOf(editor, machine)),
    ...SERVERS.map((server) => path.join(home, server, "data", "User")),
    path.join(env.XDG_DATA_HOME || path.join(home, ".local", "share"), "code-server", "User"),
    ...(env.VSCODE_PORTABLE ? [path.join(env.VSCODE_PORTABLE, "user-data", "User")] : []),
    ...(editorUserFolder ? [editorUserFolder] : []),
  ];
}

const FILE_SCHEMES = new Set(["file", "vscode-remote"]);

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function partsOf(uri: unknown): (string | undefined)[] {
  if (isObject(uri)) return [filled(uri.scheme) ?? "file", filled(uri.authority), filled(uri.path)];
  const parts = /^([a-z][a-z0-9+.-]+):\/\/([^/]*)([^?#]*)/i.exec(filled(uri) ?? "") ?? [];
  return parts.slice(1).map(decoded);
}

/** The path of a file's URI, as a string or as VS Code's object. It is text: it may be another platform's. */
export function pathOfUri(uri: unknown): string | undefined {
  const [scheme = "", authority, file] = partsOf(uri);
  if (!file || !FILE_SCHEMES.has(scheme)) return undefined;
  if (scheme === "file" && authority && authority !== "localhost") return `//${authority}${file}`;
  return /^\/[a-z]:/i.test(file) ? file.slice(1) : file;
}
