// An edit group is the editor's record of text that it put in a file: the surest sign of a write, but with no old text.
import type { Replacement } from "../../model/changes";
import type { FileTouch, ToolCall } from "../../model/events";
import { folded, pathKey } from "../../model/paths";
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

interface Writer {
  call: ToolCall;
  touch: FileTouch;
  hasGroup?: true;
}

const anyCase = (path: string) => folded(pathKey(path));

/** An `externalEdit` is noted once another program has made it. */
const wasMade = ({ kind, done, edits }: Json) =>
  kind === "externalEdit" || (done !== false && list(edits).some((batch) => list(batch).length > 0));

/** Finds the call that each edit group of a response belongs to. */
export class EditGroups {
  /** The calls that name each file, in any letter case. */
  private readonly writers = new Map<string, Writer[]>();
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
    if (nameless && !nameless.files.some((touch) => pathKey(touch.path) === pathKey(path))) {
      const touch: FileTouch = { path, operation: "write", change: { kind: "update" } };
      nameless.files.push(touch);
      nameless.target ??= path;
      this.noteTouch(nameless, touch);
    }
    const writer = this.writerOf(path);
    if (!writer?.touch.change) return false;
    const { call, touch } = writer;
    const { change } = writer.touch;
    writer.hasGroup = true;
    if (pathKey(touch.path) !== pathKey(path)) {
      // The editor has the file's real name.
      if (call.target === touch.path) call.target = path;
      touch.path = path;
    }
    const texts = newTexts(group);
    if (this.textless.has(touch) && texts.length > 0) change.replacements = [...(change.replacements ?? []), ...texts];
    if (!wasMade(group)) return true;
    if (call.outcome === "unknown") call.outcome = "ok";
    // Of several replacements in one call, some can fail and others be made.
    const isPartial = call.name === "multi_replace_string_in_file" && EDIT_FAILED.test(call.output ?? "");
    if (isPartial) touch.outcome = "ok";
    return true;
  }

  /**
   * The latest call that names the file. The model may spell it in other letters than the editor, where the disk allows
   * that. Elsewhere they are two files, so another spelling fits only a call that still waits for its group.
   */
  private writerOf(path: string): Writer | undefined {
    const writers = this.writers.get(anyCase(path)) ?? [];
    const waits = (writer?: Writer) => writer && !writer.hasGroup && writer.call.outcome !== "failed";
    const exact = writers.findLast(({ touch }) => pathKey(touch.path) === pathKey(path));
    return !waits(exact) && waits(writers.at(-1)) ? writers.at(-1) : exact;
  }

  private noteTouch(call: ToolCall, touch: FileTouch): void {
    const { after, replacements, hunks } = touch.change ?? {};
    if ((after ?? replacements ?? hunks) === undefined) this.textless.add(touch);
    const key = anyCase(touch.path);
    this.writers.set(key, [...(this.writers.get(key) ?? []), { call, touch }]);
  }
}
