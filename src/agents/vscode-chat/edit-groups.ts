// An edit group is the editor's record of text that it put in a file: the surest sign of a write, but with no old text.
import type { Replacement } from "../../model/changes";
import type { FileTouch, ToolCall } from "../../model/events";
import { pathKey } from "../../model/paths";
import { count, type Json, list, object, objects, string } from "../json";
import { EDIT_FAILED } from "./calls";

/** Edits that follow each other line by line are one piece of new text. */
function newTexts(group: Json): Replacement[] {
  const pieces: string[][] = [];
  let line = NaN;
  for (const edit of list(group.edits).flatMap(objects)) {
    const text = string(edit.text) ?? "";
    const start = count(object(edit.range).startLineNumber) ?? NaN;
    if (start === line) pieces.at(-1)?.push(text);
    else if (start === line + 1) pieces.at(-1)?.push(text.startsWith("\n") ? text : `\n${text}`);
    else pieces.push([text]);
    line = start + text.split("\n").length - 1;
  }
  return pieces.map((piece) => ({ oldText: "", newText: piece.join("") })).filter(({ newText }) => newText !== "");
}

/** Finds the call that each edit group of a response belongs to. */
export class EditGroups {
  /** The latest call that names each file. */
  private readonly writers = new Map<string, { call: ToolCall; touch: FileTouch }>();
  /** Writes whose text only the groups have. */
  private readonly textless = new Set<FileTouch>();
  /** The latest edit, if its input is not recorded. */
  private nameless?: ToolCall;

  noteCall(call: ToolCall): void {
    if (call.toolKind !== "edit" || call.outcome === "rejected") return;
    this.nameless = call.files.length === 0 && call.outcome !== "failed" ? call : undefined;
    for (const touch of call.files) this.noteTouch(call, touch);
  }

  /** Returns whether a call took it. */
  add(path: string, group: Json): boolean {
    const { nameless } = this;
    if (nameless && this.writers.get(pathKey(path))?.call !== nameless) {
      const touch: FileTouch = { path, operation: "write", change: { kind: "update" } };
      nameless.files.push(touch);
      nameless.target ??= path;
      this.noteTouch(nameless, touch);
    }
    const { call, touch } = this.writers.get(pathKey(path)) ?? {};
    if (!call || !touch?.change) return false;
    const texts = newTexts(group);
    if (this.textless.has(touch) && texts.length > 0)
      touch.change.replacements = [...(touch.change.replacements ?? []), ...texts];
    if (group.done === false || !list(group.edits).some((batch) => list(batch).length > 0)) return true;
    if (call.outcome === "unknown") call.outcome = "ok";
    // Of several replacements in one call, some can fail and others be made.
    const isPartial = call.name === "multi_replace_string_in_file" && EDIT_FAILED.test(call.output ?? "");
    if (isPartial) touch.outcome = "ok";
    return true;
  }

  private noteTouch(call: ToolCall, touch: FileTouch): void {
    const { after, replacements, hunks } = touch.change ?? {};
    if ((after ?? replacements ?? hunks) === undefined) this.textless.add(touch);
    this.writers.set(pathKey(touch.path), { call, touch });
  }
}
