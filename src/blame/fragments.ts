// Edits that name a part of a line: replacements of text, and sed's substitutions.
import type { Replacement } from "../model/changes";
import { withoutSpace } from "../model/text";
import { type HunkLine, newSideOf, oldSideOf } from "./edits";
import type { Contents, DraftLine } from "./lines";
import { DISTINCTIVE_FRAGMENT, distinctivenessOf } from "./weights";

/** A replacement that ends in one of these ends with its line: whatever follows, someone added later. */
const LINE_END = /[;{]$/;

/** The text of a line before and after the part that a replacement names. */
interface Surroundings {
  before: string;
  after: string;
}

/** The first or last line of a replacement's new text, which may be only a part of a line of the file. */
interface End {
  line: HunkLine;
  isFirst: boolean;
  /** The next line towards the replacement's middle. A replacement of one line has none. */
  neighbour?: HunkLine;
}

/** What stands around the end's text in a line, if the line has that text where a replacement could have put it. */
function surroundingsIn(whole: string, { line, isFirst, neighbour }: End): Surroundings | undefined {
  const part = line.content.text;
  const isLast = !isFirst || !neighbour;
  const mayGoOn = isLast && !LINE_END.test(part);
  if (!mayGoOn) {
    return isFirst && whole.endsWith(part) ? { before: whole.slice(0, -part.length), after: "" } : undefined;
  }
  const at = whole.indexOf(part);
  if (at === -1 || (!isFirst && at > 0)) return undefined;
  return { before: whole.slice(0, at), after: whole.slice(at + part.length) };
}

/** The rest of the line that an end is a part of, if exactly one line of the draft fits. */
function findSurroundings(end: End, draft: readonly DraftLine[]): Surroundings | undefined {
  const { line, isFirst, neighbour } = end;
  const isWholeLine = draft.some(({ content }) => content === line.content);
  if (isWholeLine) return undefined;
  if (!neighbour && distinctivenessOf(line.content.text) < DISTINCTIVE_FRAGMENT) return undefined;
  const fitting: Surroundings[] = [];
  draft.forEach(({ content }, i) => {
    if (neighbour && draft[isFirst ? i + 1 : i - 1]?.content !== neighbour.content) return;
    const surroundings = surroundingsIn(content.text, end);
    if (surroundings) fitting.push(surroundings);
  });
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** If an earlier edit shows that the replaced text was a whole line, what surrounds it now was added later. */
function wasAddedLater(
  { before, after }: Surroundings,
  oldSide: readonly HunkLine[],
  editIndex: number,
  contents: Contents,
): boolean {
  const wasWholeWithout = (old: HunkLine | undefined, lead: string, trail: string) =>
    lead + trail !== "" &&
    old?.mark === "-" &&
    old.content.firstSeen < editIndex &&
    !contents.isSeenBefore(lead + old.content.text + trail, editIndex);
  if (oldSide.length === 1) return wasWholeWithout(oldSide[0], before, after);
  return wasWholeWithout(oldSide[0], before, "") || wasWholeWithout(oldSide.at(-1), "", after);
}

/** A replacement may begin and end inside a line. This makes its first and last lines whole, where the draft tells how. */
export function completeEnds(
  lines: readonly HunkLine[],
  draft: readonly DraftLine[],
  editIndex: number,
  contents: Contents,
): void {
  const oldSide = oldSideOf(lines);
  const newSide = newSideOf(lines);
  const extend = (line: HunkLine | undefined, before: string, after: string) => {
    if (line) line.content = contents.of(before + line.content.text + after);
  };
  const complete = (end: End) => {
    const surroundings = findSurroundings(end, draft);
    if (!surroundings || wasAddedLater(surroundings, oldSide, editIndex, contents)) return;
    // A line of context is on both sides, and must be extended only once.
    if (oldSide[0] !== end.line) extend(oldSide[0], surroundings.before, "");
    if (oldSide.at(-1) !== end.line) extend(oldSide.at(-1), "", surroundings.after);
    extend(end.line, surroundings.before, surroundings.after);
  };
  const first = newSide[0];
  const last = newSide.at(-1);
  if (first) complete({ line: first, isFirst: true, neighbour: newSide[1] });
  if (last && last !== first) complete({ line: last, isFirst: false, neighbour: newSide.at(-2) });
}

/** A replacement inside one line, as a substitution: it may have been made on many lines. */
export function asSubstitution([removed, added, ...rest]: readonly HunkLine[]): Replacement | undefined {
  if (removed?.mark !== "-" || added?.mark !== "+" || rest.length > 0) return undefined;
  return { oldText: removed.content.text, newText: added.content.text, all: true };
}

/**
 * Undoes a substitution, and returns the lines that it changed. It does not say which those were, so a line counts if an
 * earlier edit shows its old form and none shows its new one. sed is known to have run on every line, so for it the old
 * form is enough, and so is being the only line with the new text.
 */
export function undoSubstitution(
  draft: readonly DraftLine[],
  change: Replacement,
  editIndex: number,
  contents: Contents,
  isFromSed: boolean,
): DraftLine[] {
  const oldText = withoutSpace(change.oldText);
  const newText = withoutSpace(change.newText);
  if (newText === "" || newText === oldText) return [];
  const substitute = (text: string, from: string, to: string) =>
    change.all ? text.replaceAll(from, () => to) : text.replace(from, () => to);
  const holders = draft.filter(({ content }) => content.text.includes(newText));
  const isOnlyHolder = holders.length === 1 && distinctivenessOf(newText) >= DISTINCTIVE_FRAGMENT;

  const changed: DraftLine[] = [];
  for (const line of holders) {
    const oldForm = substitute(line.content.text, newText, oldText);
    const isOldFormShown = contents.isSeenBefore(oldForm, editIndex);
    const isNew = line.content.firstSeen >= editIndex;
    const hasEvidence = isFromSed ? isOldFormShown || (isOnlyHolder && isNew) : isOldFormShown && isNew;
    if (!hasEvidence || substitute(oldForm, oldText, newText) !== line.content.text) continue;
    line.content = contents.of(oldForm);
    changed.push(line);
  }
  return changed;
}
