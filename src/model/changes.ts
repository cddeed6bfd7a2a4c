import { structuredPatch } from "diff";

/** Each line begins with " ", "+" or "-". Line numbers count from 1, and are absent where none was recorded. */
export interface Hunk {
  oldStart?: number;
  newStart?: number;
  lines: string[];
}

export interface Replacement {
  oldText: string;
  newText: string;
  /** Every occurrence, not only the first. */
  all?: boolean;
}

/** What a write did to a file, in as many of these forms as the transcript records. */
export interface FileChange {
  /** An `overwrite` replaces a file that may have existed, whose old text is unknown. */
  kind: "create" | "update" | "overwrite" | "append" | "delete" | "move" | "copy";
  /** The old name of a moved file or folder (which gets a `delete` of its own), or the original of a copy. */
  from?: string;
  /** The whole file before. */
  before?: string;
  /** The whole file after; of an `append`, the text added. */
  after?: string;
  /** Exact text, applied in order. */
  replacements?: Replacement[];
  /**
   * As sed makes them: in order, on every line by itself. Which lines they changed, if any, is unknown, so they give no
   * hunks and count no lines.
   */
  substitutions?: Replacement[];
  /** The agent's own diff. Its white space may differ from the file's. */
  hunks?: Hunk[];
}

/** Past this many changed lines a diff is given up, since its time grows with their square. */
export const MOST_DIFFED_LINES = 2000;

export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

export const marked = (mark: string, text: string): string[] => splitLines(text).map((line) => mark + line);
const terminated = (text: string) => (text === "" ? "" : `${splitLines(text).join("\n")}\n`);

function diffTexts(before: string, after: string, context: number): Hunk[] {
  const options = { context, maxEditLength: MOST_DIFFED_LINES };
  const patch = structuredPatch("", "", terminated(before), terminated(after), "", "", options);
  if (!patch) return [{ oldStart: 1, newStart: 1, lines: [...marked("-", before), ...marked("+", after)] }];
  return patch.hunks.map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, lines }));
}

/** The change as a line diff, from the best form that it has. */
export function hunksOf({ kind, before, after, replacements, hunks }: FileChange): Hunk[] {
  if (hunks?.length) return hunks;
  if (before !== undefined && after !== undefined) return diffTexts(before, after, 3);
  if (replacements) {
    return replacements.flatMap(({ oldText, newText }) =>
      diffTexts(oldText, newText, Number.MAX_SAFE_INTEGER).map(({ lines }) => ({ lines })),
    );
  }
  if (after) return [kind === "append" ? { lines: marked("+", after) } : { newStart: 1, lines: marked("+", after) }];
  return kind === "delete" && before ? [{ oldStart: 1, lines: marked("-", before) }] : [];
}

export interface LineCounts {
  added: number;
  removed: number;
}

export function countLines(hunks: readonly Hunk[]): LineCounts {
  const counts = { added: 0, removed: 0 };
  for (const { lines } of hunks) {
    for (const line of lines) {
      if (line.startsWith("+")) counts.added++;
      else if (line.startsWith("-")) counts.removed++;
    }
  }
  return counts;
}
