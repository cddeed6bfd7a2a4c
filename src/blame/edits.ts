// Edits in the form that blame works on.
import type { Hunk } from "../model/changes";
import type { StoredChange } from "../model/indexed";
import { withoutSpace } from "../model/text";
import type { Content, Contents, DraftLine } from "./lines";

export interface Edit extends StoredChange {
  /** Milliseconds since 1970. */
  time?: number;
  sessionId?: string;
  /** Part of an attempt in another checkout or on another branch, whose rival was kept. It wrote none of the text. */
  isAbandoned?: boolean;
  /** Entire has masked its transcript. */
  isMasked?: boolean;
}

/** Its `blanksBefore` counts the blank lines of the hunk's old side. */
export interface HunkLine extends DraftLine {
  mark: " " | "+" | "-";
  /** Whether the edit added a blank line just above this one. */
  addsBlankBefore: boolean;
  /** Whether the edit added a blank line just below this one. */
  addsBlankAfter: boolean;
}

/** A hunk without its blank lines. */
export interface ParsedHunk {
  lines: HunkLine[];
  /** The number of its first line on the new side, if the agent recorded it. */
  start?: number;
  /** Without a `start`: how many of its edit's hunks, up to this one, make this very change. */
  copies?: number;
}

export const oldSideOf = (lines: readonly HunkLine[]): HunkLine[] => lines.filter(({ mark }) => mark !== "+");
export const newSideOf = (lines: readonly HunkLine[]): HunkLine[] => lines.filter(({ mark }) => mark !== "-");

function noteOnNewSide(content: Content, editIndex: number, isAdded: boolean): void {
  content.firstSeen = Math.min(content.firstSeen, editIndex);
  if (isAdded && content.lastAddedBy !== editIndex) {
    content.timesAdded++;
    content.lastAddedBy = editIndex;
  }
}

/** Also notes in `contents` which lines the edit shows and adds. */
function parseHunk(hunk: Hunk, editIndex: number, contents: Contents): ParsedHunk {
  const lines: HunkLine[] = [];
  let start = hunk.newStart;
  let blanksBefore = 0;
  let addsBlankBefore = false;
  let lastOnNewSide: HunkLine | undefined;
  for (const marked of hunk.lines) {
    const mark = marked.startsWith("+") ? "+" : marked.startsWith("-") ? "-" : " ";
    const isOnOldSide = mark !== "+";
    const isOnNewSide = mark !== "-";
    const text = withoutSpace(marked.slice(1));
    if (text === "") {
      if (isOnNewSide && !lastOnNewSide && start !== undefined) start++;
      if (isOnOldSide) {
        blanksBefore++;
      } else {
        addsBlankBefore = true;
        if (lastOnNewSide) lastOnNewSide.addsBlankAfter = true;
      }
      continue;
    }
    const content = contents.of(text);
    const line: HunkLine = { content, blanksBefore, today: [], mark, addsBlankBefore, addsBlankAfter: false };
    lines.push(line);
    if (isOnOldSide) blanksBefore = 0;
    if (isOnNewSide) {
      lastOnNewSide = line;
      addsBlankBefore = false;
      noteOnNewSide(content, editIndex, mark === "+");
    }
  }
  return { lines, start };
}

/** As `parseHunk`, for all hunks of one edit. */
export function parseHunks(hunks: readonly Hunk[], editIndex: number, contents: Contents): ParsedHunk[] {
  const counts = new Map<string, number>();
  return hunks.map((hunk) => {
    const parsed = parseHunk(hunk, editIndex, contents);
    if (parsed.start !== undefined || hunks.length === 1) return parsed;
    const change = parsed.lines.map(({ mark, content }) => mark + content.text).join("\n");
    const copies = (counts.get(change) ?? 0) + 1;
    counts.set(change, copies);
    return { ...parsed, copies };
  });
}
