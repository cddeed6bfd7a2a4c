// Lines as blame compares them: by their content, which is their text without white space.
import { distinctivenessOf } from "./weights";

/** What a line says. Equal lines share one object, so comparing two lines is comparing references. */
export interface Content {
  /** Without white space. */
  readonly text: string;
  /** How many edits added such a line. What many edits write is boilerplate. */
  timesAdded: number;
  /** The index of the last edit counted in `timesAdded`. */
  lastAddedBy: number;
  /** The index of the first edit after which the file held such a line. */
  firstSeen: number;
  /** Kept by `weightOf`. */
  weight?: number;
  /** Kept by `Reflow`: the text as any formatter would spell it, and its first letters and digits. */
  spelling?: string;
  letters?: string;
  /** Where such lines stand in the text that is being searched. Set only during a search, where it saves a map. */
  positions?: number[];
}

/** The contents of all lines of one file and its edits. */
export class Contents {
  private readonly byText = new Map<string, Content>();

  of(text: string): Content {
    let content = this.byText.get(text);
    if (!content) {
      content = {
        text,
        timesAdded: 0,
        lastAddedBy: -1,
        firstSeen: Infinity,
        weight: undefined,
        spelling: undefined,
        letters: undefined,
        positions: undefined,
      };
      this.byText.set(text, content);
    }
    return content;
  }

  /** Whether an edit before the one with this index shows a line with this text. */
  isSeenBefore(text: string, editIndex: number): boolean {
    return (this.byText.get(text)?.firstSeen ?? Infinity) < editIndex;
  }
}

/** How much finding a line with this content proves. Ask only once all edits have been parsed. */
export function weightOf(content: Content): number {
  content.weight ??= distinctivenessOf(content.text) / Math.max(1, content.timesAdded);
  return content.weight;
}

/** A line that is not blank. */
export interface Line {
  content: Content;
  blanksBefore: number;
}

/** A line of the draft: the file as it was before the edits that have been taken back so far. */
export interface DraftLine extends Line {
  /** The lines of today's text that it has become, from 0: none if it is gone, several if it was wrapped. */
  today: number[];
}

/** Like `splice`, which takes the new lines as arguments and so overflows the stack on very many. */
export function replaceLines(draft: DraftLine[], start: number, end: number, lines: readonly DraftLine[]): void {
  if (lines.length < 1000) {
    draft.splice(start, end - start, ...lines);
    return;
  }
  const rest = draft.slice(end);
  draft.splice(start);
  for (const line of lines.concat(rest)) draft.push(line);
}

/** The index of the first line at or after a line number, which counts blank lines too. */
export function indexOfLineNumber(draft: readonly Line[], wanted: number): number {
  let index = 0;
  let number = 0;
  for (const { blanksBefore } of draft) {
    number += blanksBefore + 1;
    if (number >= wanted) break;
    index++;
  }
  return index;
}
