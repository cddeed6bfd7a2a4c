// Edits in the form that blame works on.
import type { Hunk } from "../model/changes";
import type { StoredChange } from "../model/indexed";
import { withoutSpace } from "../model/text";
import type { DraftLine } from "./draft";
import { type Vocabulary } from "./vocabulary";

export interface Edit extends StoredChange {
  /** Milliseconds since 1970. */
  time?: number;
}

export interface HunkLine extends DraftLine {
  mark: " " | "+" | "-";
  /** `blanksBefore` counts those of the old side. These say whether the edit added one beside this line. */
  addsBlankBefore: boolean;
  addsBlankAfter: boolean;
}

/** A hunk without its blank lines. */
export interface Block {
  lines: HunkLine[];
  /** The number of its first line on the new side. */
  start?: number;
}

export function blockOf({ lines: texts, newStart }: Hunk, edit: number, vocabulary: Vocabulary): Block {
  const lines: HunkLine[] = [];
  let [start, blanksBefore, addsBlankBefore] = [newStart, 0, false];
  let lastNew: HunkLine | undefined;
  for (const text of texts) {
    const mark = text.startsWith("+") ? "+" : text.startsWith("-") ? "-" : " ";
    const essence = withoutSpace(text.slice(1));
    if (essence === "") {
      if (mark !== "+") blanksBefore++;
      if (mark !== "-" && !lastNew && start !== undefined) start++;
      if (mark === "+") addsBlankBefore = true;
      if (mark === "+" && lastNew) lastNew.addsBlankAfter = true;
      continue;
    }
    const word = vocabulary.wordOf(essence);
    const line: HunkLine = { word, blanksBefore, today: [], mark, addsBlankBefore, addsBlankAfter: false };
    lines.push(line);
    if (mark !== "+") blanksBefore = 0;
    if (mark === "-") continue;
    [lastNew, addsBlankBefore] = [line, false];
    word.firstSeen = Math.min(word.firstSeen, edit);
    if (mark === "+" && word.lastAdder !== edit) [word.adders, word.lastAdder] = [word.adders + 1, edit];
  }
  return { lines, start };
}
