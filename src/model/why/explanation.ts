// Why an edit was made, in the agent's words about that edit. Words that may be about another are left out.
import { isElsewhere, narrowed, type Passage, passagesOf, quoteOf, sentencesOf, textOf } from "./passages";
import { termsOf, type Topic } from "./topic";

/** What the agent wrote around an edit. */
export interface WordsAround {
  /** Its replies and thoughts since its last call. */
  leading: readonly string[];
  /** Those before them, back to its last edit. */
  sinceLastEdit: readonly string[];
  /** The rest of the turn before the edit. */
  earlier: readonly string[];
  /** The reply that the person answered. */
  proposal?: string;
  /** Those of the turn that came just before another edit, and so end by announcing that one. */
  beforeOtherEdits: readonly string[];
  /** If the edit is one of several with no word between them, those before the first. */
  beforeRun: readonly string[];
  /** What a subagent was told to do. */
  brief?: string;
  /** The reply that ends the turn. */
  closing?: string;
}

const LONGEST_QUOTE = 320;
/** How close to the edit a passage must be, by how far from it it stands. One name and one word weigh about 3. */
const LEAST_CLOSENESS = { sinceLastEdit: 0.8, earlier: 2.5, closing: 3 };
const GIVES_REASON =
  /\b(?:because|since|so (?:that|it|we|the|they)|otherwise|instead of|rather than|to (?:avoid|prevent|ensure|match|keep)|(?:issue|problem|bug|cause|reason|fix)(?: here)?(?: is| was|:)|fail(?:s|ed|ing)|complain\w*|missing|unused|no longer|doesn't|isn't|can't|won't|never|wrong|incorrect\w*|should|must|prevents?|ensures?)\b/i;
/** A reason is worth more than a closer passage that only says what is done. */
const REASON_BONUS = 1.6;
/** By how much another edit must fit a passage better, to take it. A reason may hold for several edits; an intention is for one. */
const RIVAL_FACTOR = { intention: 1.1, other: 1.5 };
/** A passage with fewer plain words is a heading or a piece of code. */
const FEWEST_WORDS = 4;
/** A quotation that has this share of its terms in another adds nothing to it. */
const REPEATED_SHARE = 0.7;
/** A passage whose opening of this length is in the ask has been quoted there. */
const QUOTED_ALREADY = 60;
const LOOKS_AHEAD = /\b(?:let me|let's|now|next|I'll|I will|I need|I should|I can|need to|going to)\b/i;
/** Such a paragraph is about what the agent did right after it. */
const NEXT_STEP = /^(?:(?:first|now|next),? )?(?:let me|let's)\b|^(?:now|next)\b/i;
/** Such a sentence announces a look, not a change. */
const ONLY_LOOKS =
  /^(?:(?:first|now|next|but|so),? )*(?:let me|let's|I'll|I need to|I should) (?:first |also |now )?(?:check|look|read|see|find|search|verify|run|examine|explore|understand|start by|mark|update (?:the|my) todo)\b(?!.*\b(?:and|then) (?:fix|update|add|remove)\b)/i;
/** Of a reply that offers a choice, any passage may be about what the person turned down. The ask has what they chose. */
const OFFERS_CHOICE =
  /\b(?:(?:option|approach) [A-D1-4]|alternative(?:ly|s)?|(?:two|three|few|several) (?:options|approaches|ways))\b/i;
/** "I should:" before a code block says nothing without it. */
const DANGLING = /(?:^|(?<=[.!?]) )\S+ \S+:$/;
const INTERJECTION =
  /^(?:good|great|perfect|excellent|ok|okay|right|done|(?:now )?I (?:see|understand|have)(?: \w+){0,3})[,.!]\s+(?=\S)/i;

const withoutLooks = (text: string) =>
  sentencesOf(text.replace(INTERJECTION, ""))
    .filter((sentence) => !ONLY_LOOKS.test(sentence))
    .join(" ");

const textsOf = (passages: readonly Passage[], topic: Topic) =>
  passages
    .map((passage) =>
      withoutLooks(textOf(narrowed(passage, topic)))
        .replace(DANGLING, "")
        .replace(/:$/, "."),
    )
    .filter(Boolean);

/** The words that announce the edit, without the opening ones that close the step before. */
function announcementOf(leading: readonly string[], topic: Topic): string | undefined {
  const last = textsOf(leading.flatMap(passagesOf), topic).at(-1);
  if (last === undefined) return undefined;
  const sentences = sentencesOf(last);
  const bearsOnIt = (sentence: string) =>
    !topic.namesOnlyOthers(sentence) &&
    (LOOKS_AHEAD.test(sentence) || GIVES_REASON.test(sentence) || topic.closeness(sentence) > 0);
  const start = sentences.findIndex(bearsOnIt);
  const text = sentences.slice(Math.max(0, start)).join(" ");
  const isAboutAnother = topic.namesOnlyOthers(text) && topic.fitsAnotherEdit(text, RIVAL_FACTOR.other);
  return isAboutAnother ? undefined : text;
}

interface Candidate {
  text: string;
  score: number;
}

const plainWordsIn = (text: string) => text.split(" ").filter((word) => /^\p{L}\p{Ll}*[,.:;]?$/u.test(word)).length;

function candidatesOf(passages: readonly Passage[], topic: Topic, least: number): Candidate[] {
  const own = passages.filter((passage) => !isElsewhere(passage, topic));
  return textsOf(own, topic).flatMap((whole) => {
    const text = quoteOf(whole, topic, LONGEST_QUOTE);
    const closeness = topic.closeness(text);
    if (closeness < least || (plainWordsIn(text) < FEWEST_WORDS && !/\p{Lo}/u.test(text))) return [];
    const givesReason = GIVES_REASON.test(text);
    const factor = LOOKS_AHEAD.test(text) && !givesReason ? RIVAL_FACTOR.intention : RIVAL_FACTOR.other;
    if (topic.namesOnlyOthers(text) || topic.fitsAnotherEdit(text, factor)) return [];
    return { text, score: (closeness / Math.sqrt(least)) * (givesReason ? REASON_BONUS : 1) };
  });
}

function isRepeatedIn(text: string, other: string): boolean {
  const terms = [...termsOf(text).keys()];
  const known = termsOf(other);
  return terms.filter((term) => known.has(term)).length >= terms.length * REPEATED_SHARE;
}

/** One or two quotations, each on a line: the passage that gives the reason, and the words that announce the edit. */
export function explanationOf(words: WordsAround, topic: Topic, ask = ""): string | undefined {
  const [task] = passagesOf(words.brief ?? "");
  const announced = announcementOf(words.leading, topic) ?? (task && textOf(task));
  const announcement = announced && quoteOf(announced, topic, LONGEST_QUOTE);
  const { proposal = "" } = words;
  const earlier = [
    ...[OFFERS_CHOICE.test(proposal) ? "" : proposal, ...words.earlier, words.brief ?? ""].flatMap(passagesOf),
    ...words.beforeOtherEdits.flatMap((message) => passagesOf(message).slice(0, -1)),
  ].filter(({ opening, items }) => items.length > 0 || !NEXT_STEP.test(opening.replace(INTERJECTION, "")));
  const [best] = [
    ...candidatesOf(
      [...words.beforeRun, ...words.sinceLastEdit, ...words.leading].flatMap(passagesOf),
      topic,
      LEAST_CLOSENESS.sinceLastEdit,
    ),
    ...candidatesOf(earlier, topic, LEAST_CLOSENESS.earlier),
    ...candidatesOf(passagesOf(words.closing ?? ""), topic, LEAST_CLOSENESS.closing),
  ]
    .filter(({ text }) => !ask.includes(text.slice(0, QUOTED_ALREADY)))
    .sort((a, b) => b.score - a.score);
  if (!best || !announcement) return best?.text ?? announcement;
  if (isRepeatedIn(best.text, announcement)) return announcement;
  const addsNothing = isRepeatedIn(announcement, best.text) && !GIVES_REASON.test(announcement);
  return addsNothing ? best.text : `${best.text}\n${announcement}`;
}
