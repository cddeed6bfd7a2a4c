// Entire renames some tools, and leaves their arguments as each agent had them. A call that fits no known shape changes no file.
import {
  type Described,
  describeEdit,
  describeRead,
  describeShell,
  readOf,
  replacementOf,
  writeOf,
} from "../calls/described";
import { patchTouches } from "../calls/patch";
import { filled, type Json, objects, string } from "../json";

const replacementIn = (edit: Json) =>
  replacementOf(
    edit.old_string ?? edit.oldString ?? edit.old_str ?? edit.oldText,
    edit.new_string ?? edit.newString ?? edit.new_str ?? edit.newText,
    edit.replace_all ?? edit.replaceAll ?? edit.change_all,
  );

export function describeCall(name: string, input: Json, cwd: string | undefined): Described {
  const file = input.file_path ?? input.filePath ?? input.path;
  switch (name.toLowerCase().replaceAll("_", "")) {
    case "read":
      return describeRead(readOf(file, cwd));
    case "write":
    case "create":
      return describeEdit(writeOf(file, cwd, { kind: "overwrite", after: string(input.content ?? input.contents) }));
    case "edit":
    case "multiedit": {
      const replacements = [input, ...objects(input.edits ?? input.changes)].flatMap(replacementIn);
      const change = { kind: "update" as const, replacements: replacements.length > 0 ? replacements : undefined };
      return describeEdit(writeOf(file, cwd, change));
    }
    case "applypatch":
      return describeEdit(patchTouches(string(input.input ?? input.patch ?? input.patchText) ?? "", cwd));
    case "bash":
    case "execute":
      return describeShell(filled(input.command), cwd);
    default:
      return { toolKind: "other", files: [] };
  }
}
