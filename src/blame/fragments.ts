// Edits that name a part of a line: replacements of text, and sed's substitutions.
import type { Replacement } from "../model/changes";
import { withoutSpace } from "../model/text";
import type { DraftLine } from "./draft";
import type { HunkLine } from "./edits";
import { substanceOf, type Vocabulary } from "./vocabulary";

/** A fragment with less substance turns up in lines that it has nothing to do with. */
const TELLING_FRAGMENT = 0.35;
/** A replacement that ends so ends with its line: whatever follows, someone added later. */
const LINE_END = /[;{]$/;

const only = <T>(items: readonly T[]) => (items.length === 1 ? items[0] : undefined);

/** A replacement may begin and end inside a line. This gives those lines their other parts, where the draft tells them. */
export function completeEnds(
  lines: readonly HunkLine[],
  draft: readonly DraftLine[],
  edit: number,
  vocabulary: Vocabulary,
): void {
  const [news, olds] = [lines.filter(({ mark }) => mark !== "-"), lines.filter(({ mark }) => mark !== "+")];
  const complete = (end: 0 | -1) => {
    const [line, neighbour] = [news.at(end), news.at(end === 0 ? 1 : -2)];
    if (!line || draft.some(({ word }) => word === line.word)) return;
    const part = line.word.text;
    const [mayLead, mayTrail] = [end === 0, (end === -1 || !neighbour) && !LINE_END.test(part)];
    if (!neighbour && substanceOf(part) < TELLING_FRAGMENT) return;
    const holds = (text: string) =>
      mayLead && mayTrail ? text.includes(part) : mayLead ? text.endsWith(part) : mayTrail && text.startsWith(part);
    const isBeside = (i: number) => !neighbour || draft[end === 0 ? i + 1 : i - 1]?.word === neighbour.word;
    const whole = only(draft.filter(({ word }, i) => isBeside(i) && holds(word.text)))?.word.text;
    if (whole === undefined) return;
    const at = mayTrail ? whole.indexOf(part) : whole.length - part.length;
    const extend = (one: HunkLine | undefined, lead: string, trail: string) => {
      if (one) one.word = vocabulary.wordOf(lead + one.word.text + trail);
    };
    const [lead, trail] = [whole.slice(0, at), whole.slice(at + part.length)];
    // If what it replaced was a whole line, the other parts are somebody's later addition.
    const isLater = (old: HunkLine | undefined, before: string, after: string) =>
      before + after !== "" &&
      old?.mark === "-" &&
      old.word.firstSeen < edit &&
      !vocabulary.isSeenBefore(before + old.word.text + after, edit);
    if (
      olds.length === 1 ? isLater(olds[0], lead, trail) : isLater(olds[0], lead, "") || isLater(olds.at(-1), "", trail)
    )
      return;
    if (olds[0] !== line) extend(olds[0], lead, "");
    if (olds.at(-1) !== line) extend(olds.at(-1), "", trail);
    extend(line, lead, trail);
  };
  complete(0);
  if (news.length > 1) complete(-1);
}

/** A replacement inside one line, as a substitution: it may have been made on many. */
export function asSubstitution([old, fresh, ...rest]: readonly HunkLine[]): Replacement | undefined {
  if (old?.mark !== "-" || fresh?.mark !== "+" || rest.length > 0) return undefined;
  return { oldText: old.word.text, newText: fresh.word.text, all: true };
}

/**
 * Undoes one of sed's substitutions, and returns the lines that it changed. sed does not say which those were, so a line
 * counts if an earlier edit shows its old form, or, with `trustsUnique`, if it is the only one with the new text.
 */
export function undoSubstitution(
  draft: readonly DraftLine[],
  change: Replacement,
  edit: number,
  vocabulary: Vocabulary,
  trustsUnique: boolean,
) {
  const [before, after] = [withoutSpace(change.oldText), withoutSpace(change.newText)];
  if (after === "" || after === before) return [];
  const swap = (text: string, from: string, to: string) =>
    change.all ? text.replaceAll(from, () => to) : text.replace(from, () => to);
  const holders = draft.filter(({ word }) => word.text.includes(after));
  const isSingledOut = trustsUnique && holders.length === 1 && substanceOf(after) >= TELLING_FRAGMENT;
  return holders.filter((line) => {
    const former = swap(line.word.text, after, before);
    const isNew = line.word.firstSeen >= edit;
    const isShown = vocabulary.isSeenBefore(former, edit) && (trustsUnique || isNew);
    if (!(isShown || (isSingledOut && isNew)) || swap(former, before, after) !== line.word.text) return false;
    line.word = vocabulary.wordOf(former);
    return true;
  });
}
