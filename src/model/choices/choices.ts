// What a prompt that points back means. Where that is in doubt, it means nothing: no option is better than a wrong one.
import { EXCERPT_LENGTH, isMereApproval } from "../prompts";
import { clip, oneLine } from "../text";
import { type Option, type OptionList, optionLists, proseLines, withoutMarkdown } from "./options";
import { type Reference, referencesIn } from "./references";

export interface NamedOption extends Option {
  /** False if the prompt only asks about it, or turns it down. */
  isChosen: boolean;
}

/** A reply with more is a listing, and offers no choice. */
const MOST_LISTS = 50;
const ALTERNATIVE = /^(?:option|approach|alternative|solution)$/;
const OFFERS =
  /\b(?:options?|approaches|alternatives|ways|fixes|which|choose|prefer|would you like|want me to|you can|could)\b/i;
/** Such a list tells of work that is done, so a number in the next prompt is from some earlier list. */
const REPORTS =
  /\b(?:changes(?: made)?|changed|fixed|added|implemented|updated|done|did|made|completed?|applied|addressed|now|summary)\b/i;

function picked({ to }: Reference, { options }: OptionList): Option[] {
  if ("labels" in to) {
    const found = to.labels.flatMap((label) => options.find((option) => option.label === label) ?? []);
    return found.length === to.labels.length ? found : [];
  }
  // Places and counts hold only for a list that is here from its beginning.
  if (options.length < 2 || !/^[1A]$/.test(options[0]?.label ?? "")) return [];
  if ("all" in to) return to.all === "any" || to.all === options.length ? options : [];
  const option = options.at(to.place > 0 ? to.place - 1 : to.place);
  return option ? [option] : [];
}

const wordsOf = (text: string) => text.toLowerCase().match(/\p{L}{4,}/gu) ?? [];

/** Whether the later list only sums up the earlier one, as a closing table does. */
function restates(later: OptionList, earlier: OptionList): boolean {
  if (later.options.length !== earlier.options.length) return false;
  return later.options.every(({ label, title }) => {
    const first = earlier.options.find((option) => option.label === label);
    const known = new Set(wordsOf(first?.title ?? ""));
    return wordsOf(title).some((word) => known.has(word) && word !== earlier.noun);
  });
}

const asksToChoose = ({ lead, closing }: OptionList) =>
  closing !== undefined &&
  (/\bwhich\b[^\n]{0,200}\?/i.test(closing) || (OFFERS.test(lead) && /\?/.test(lead + closing)));

/** Work that is done is not lettered, and nothing is asked about it. */
const isReport = (list: OptionList) =>
  REPORTS.test(list.lead) &&
  !OFFERS.test(list.lead) &&
  !list.lead.includes("?") &&
  !asksToChoose(list) &&
  list.options[0]?.label !== "A";

const mayOffer = ({ lead, closing = "" }: OptionList) => OFFERS.test(lead) || (lead + closing).includes("?");

function listMeant(reference: Reference, lists: readonly OptionList[]): OptionList | undefined {
  const { noun, needsNoun, to } = reference;
  const named = lists.filter((list) => noun !== undefined && list.noun === noun);
  // "Option 2" is not "Step 2", nor the second item of a list that only explains.
  const open = lists.filter((list) => !isReport(list) && (!ALTERNATIVE.test(noun ?? "") || mayOffer(list)));
  const unnamed = open.filter((list) => list.options.length > 1 && (!noun || !list.noun));
  const pool = named.length > 0 || needsNoun ? named : unnamed;
  // "Both" and "the last one" fit any list, so they need more than a label does.
  const fitting = "labels" in to ? pool.filter((list) => picked(reference, list).length > 0) : pool;
  const outer = fitting.filter(({ isNested }) => !isNested);
  const rivals = fitting.filter((list) => !list.isNested || list.noun || outer.length === 0);
  const [first, ...others] = rivals;
  if (first && others.every((other) => restates(other, first))) return first;
  const [offered, another] = rivals.filter((list) => asksToChoose(list) || ALTERNATIVE.test(list.noun ?? ""));
  return another ? undefined : offered;
}

const textLines = (reply: string) =>
  proseLines(reply)
    .map(withoutMarkdown)
    .filter((line) => /\p{L}/u.test(line));

/** A "yes" to "Shall I go with option B?" points where the question does. */
function referencesOf(reply: string, prompt: string): Reference[] {
  const own = referencesIn(prompt);
  if (own.length > 0 || !/^\W*(?:yes|yeah|yep|yup|sure|ok|okay)(?:\W+please)?\W*$/i.test(prompt.slice(0, 40)))
    return own;
  const closing = textLines(reply).at(-1) ?? "";
  const question = /[^.!?]*\?$/.exec(closing.slice(-EXCERPT_LENGTH))?.[0] ?? "";
  return /\bor\b/.test(question) ? [] : referencesIn(question).filter(({ isChosen }) => isChosen);
}

/** The options of the agent's previous reply that a prompt points at, in the prompt's order. */
export function namedOptions(reply: string, prompt: string): NamedOption[] {
  const references = referencesOf(reply, prompt);
  const lists = references.length > 0 ? optionLists(reply) : [];
  if (lists.length > MOST_LISTS) return [];
  const named = new Map<Option, boolean>();
  for (const reference of references) {
    const list = listMeant(reference, lists);
    for (const option of list ? picked(reference, list) : [])
      named.set(option, reference.isChosen && named.get(option) !== false);
  }
  return [...named].map(([option, isChosen]) => ({ ...option, isChosen }));
}

/** A question shorter than this, such as "Shall I do that?", does not say what it is about. */
const SHORTEST_CLEAR_QUESTION = 50;

function closingQuestion(reply: string): string {
  const lines = textLines(reply);
  const asked = lines.findLastIndex((line) => line.includes("?"));
  const at = asked >= 0 && asked >= lines.length - 6 ? asked : lines.length - 1;
  const closing = lines.slice(at).join(" ");
  const lead =
    closing.length < SHORTEST_CLEAR_QUESTION ? lines.slice(0, at).findLast((line) => line.length > 20) : undefined;
  return lead ? `${clip(lead, EXCERPT_LENGTH - SHORTEST_CLEAR_QUESTION - 1)} ${closing}` : closing;
}

/** On one line, what a prompt agreed to: the options that it chose, else for a mere "yes" the reply's closing question. */
export function approvedPart(reply: string, prompt: string): string | undefined {
  const chosen = namedOptions(reply, prompt).filter(({ isChosen }) => isChosen);
  if (chosen.length > 0) return oneLine(chosen.map(({ title }) => title).join("; "), EXCERPT_LENGTH);
  // The question's lead may be an option, and not the one that a number meant.
  const references = referencesIn(prompt);
  const picksNone = references.length > 0 ? references.every(({ to }) => "all" in to) : !/\d/.test(prompt);
  const isYes = isMereApproval(prompt) && picksNone;
  return (isYes && oneLine(closingQuestion(reply), EXCERPT_LENGTH)) || undefined;
}
