// What a call sets out to do, from its name and input.
import { isWindowsPath } from "../../model/paths";
import {
  type Described,
  describeEdit,
  describeRead,
  describeShell,
  guessedReads,
  readOf,
  shellCommand,
  workingFolder,
} from "../calls/described";
import { describeMcpEdit } from "../calls/mcp-edits";
import { patchTouches } from "../calls/patch";
import { pathOfUri } from "../editors";
import { filled, list, object, objects, string } from "../json";
import { type InnerCall, innerCalls } from "./script";

const POSIX_SHELL = /(?:^|[\\/])(?:ba|z|da|k)?sh(?:\.exe)?$/i;
const OTHER_SHELL = /(?:^|[\\/])(?:pwsh|powershell|cmd|fish|nu)(?:\.exe)?$/i;

export const folderOf = (given: unknown, cwd: string | undefined): string | undefined =>
  workingFolder(pathOfUri(given) ?? given, cwd);

/** A command is a script for `shell` or the user's default one, or else a program with its arguments. */
export function describeCommand(command: unknown, cwd: string | undefined, shell?: string): Described {
  const isPosix = shell ? POSIX_SHELL.test(shell) : !isWindowsPath(cwd ?? "");
  const words = list(command);
  if (words.length === 0 || !words.every((word) => typeof word === "string")) {
    return describeShell(filled(command), cwd, isPosix);
  }
  const [program = "", first = "", script] = words;
  if (/^apply_?patch$/.test(program)) return describeEdit(patchTouches(first, cwd));
  if (POSIX_SHELL.test(program) && /^-[a-z]*c$/.test(first)) return describeShell(script, cwd, true);
  if (OTHER_SHELL.test(program)) return describeShell(words.at(-1), cwd, false);
  return describeShell(shellCommand(words), cwd, isPosix);
}

/** A call that did several things is of the weightiest one's kind. */
export function combined(parts: Described[]): Described {
  const ofKind = (kind: string) => parts.find(({ toolKind }) => toolKind === kind);
  const { toolKind = "other", target } = ofKind("edit") ?? ofKind("shell") ?? parts[0] ?? {};
  const scripts = parts.flatMap((part) => part.scripts ?? []);
  return {
    toolKind,
    target,
    files: parts.flatMap(({ files }) => files),
    scripts: scripts.length > 0 ? scripts : undefined,
  };
}

function describeInner({ name, input }: InnerCall, cwd: string | undefined): Described {
  const described = describeCall(name, input, cwd);
  // In a folder that the script works out, the command's paths are unknown.
  return object(input).workdir === null ? { ...described, files: [], scripts: undefined } : described;
}

export function describeCall(name: string, input: unknown, cwd: string | undefined): Described {
  const fields = object(input);
  switch (name) {
    case "exec":
      return combined(innerCalls(string(input) ?? "").map((inner) => describeInner(inner, cwd)));
    case "apply_patch":
      return describeEdit(patchTouches(string(fields.input ?? fields.patch ?? input) ?? "", cwd));
    case "exec_command":
    case "shell":
    case "shell_command":
    case "local_shell":
    case "container.exec": {
      const folder = folderOf(fields.workdir ?? fields.working_directory, cwd);
      return describeCommand(fields.cmd ?? fields.command, folder, filled(fields.shell));
    }
    case "write_stdin":
      // What it types is no command, and is often nothing or a key such as Ctrl+C.
      return { toolKind: "shell", files: [] };
    case "request_user_input_async":
      return { toolKind: "other", target: filled(objects(fields.questions)[0]?.title), files: [] };
    case "view_image":
    case "read_file":
      return describeRead(readOf(fields.path ?? fields.file_path, cwd));
    case "grep_files":
    case "list_dir":
      return { toolKind: "search", target: filled(fields.pattern ?? fields.dir_path), files: [] };
    case "spawn_agent":
      return { toolKind: "subagent", target: filled(fields.task_name ?? fields.message), files: [] };
  }
  const edit = describeMcpEdit(name, input, cwd);
  if (edit) return edit;
  const files = guessedReads(input, cwd);
  return { toolKind: "other", target: files[0]?.path ?? filled(fields.query ?? fields.url), files };
}
