// Cuts a prompt, a reply or a thought into the pieces that are worth quoting.
import { proseLines, withoutMarkdown } from "../choices/options";
import { keepRecent } from "../collections";
import { oneLine } from "../text";
import type { Topic } from "./topic";

/** A limit on work, far above what a person or a model writes in one message. */
const LONGEST_MESSAGE = 60_000;
const ITEM = /^\s*(?:[-*•]|\d\d?[.)])\s/;
/** Some agents record a thought without its line breaks: "I need to:1. Add it2. Test it". */
const RUN_ON_ITEM = /(?<=[:)\p{Ll}])(?=\d\. \p{Lu})/gu;
const HEADING = /^#{1,6} |^\*\*[^*]+\*\*:?$/;
const ROW = /^\s*\|/;
/** An item stays in a list if it has this share of the closest one's closeness. */
const KEPT_ITEM_SHARE = 0.6;

/** A paragraph, with the list that it opens. */
export interface Passage {
  opening: string;
  items: string[];
  /** The heading that it stands under. */
  heading?: string;
}

export const textOf = ({ opening, items }: Passage): string =>
  [opening && items.length > 0 ? opening.replace(/[:.]?$/, ":") : opening, items.join("; ").replaceAll(":;", ":")]
    .filter(Boolean)
    .join(" ");

function cutIntoPassages(message: string): Passage[] {
  const passages: Passage[] = [];
  let current: Passage | undefined;
  let heading: string | undefined;
  let awaitsMore = false;
  for (const line of proseLines(message.slice(0, LONGEST_MESSAGE).replace(RUN_ON_ITEM, "\n"))) {
    const words = ROW.test(line) ? withoutMarkdown(line.split("|").slice(1, -1).join("·")) : withoutMarkdown(line);
    if (!/[\p{L}\p{N}]/u.test(words)) {
      if (!awaitsMore && !ROW.test(line)) current = undefined;
      continue;
    }
    const isHeading = HEADING.test(line.trim());
    const isItem = ITEM.test(line) || ROW.test(line);
    const followsColon = awaitsMore && !current?.opening.endsWith(" —");
    if (line.startsWith("#")) heading = words;
    if (!current || isHeading || (followsColon && !isItem))
      passages.push((current = { opening: "", items: [], heading }));
    if (isItem) current.items.push(words.replace(/^\d\d?[.)] /, ""));
    else if (current.items.length > 0) current.items.push(`${current.items.pop() ?? ""} ${words}`);
    else current.opening = `${current.opening} ${words}${isHeading && !words.endsWith(":") ? " —" : ""}`.trim();
    awaitsMore = !isItem && (isHeading || words.endsWith(":"));
  }
  return passages.map((passage) => ({ ...passage, opening: passage.opening.replace(/ —$/, "") }));
}

/** The sections of an edit, and the edits of a turn, are all weighed against the same messages. */
const remembered = new Map<string, Passage[]>();
const MOST_REMEMBERED = 200;

/** Without code blocks and Markdown's marks. A heading goes with what follows it. */
export const passagesOf = (message: string): readonly Passage[] =>
  keepRecent(remembered, message, remembered.get(message) ?? cutIntoPassages(message), MOST_REMEMBERED);

/** Whether its heading says that it is about another part of the work. */
export const isElsewhere = ({ heading }: Passage, topic: Topic): boolean =>
  heading !== undefined && topic.namesOnlyOthers(heading);

/** Of a list of several things, only those that this edit is about, if it is about some. */
export function narrowed(passage: Passage, topic: Topic): Passage {
  const isNamed = passage.items.some((item) => topic.namesSection(item));
  const isAnothers = (item: string) => (isNamed ? !topic.namesSection(item) : topic.namesOnlyOthers(item));
  const scores = passage.items.map((item) => (isAnothers(item) ? 0 : topic.closeness(item)));
  const best = Math.max(0, ...scores);
  const isKept = (at: number) => (scores[at] ?? 0) >= best * KEPT_ITEM_SHARE;
  const items = passage.items.flatMap((item, at) =>
    isKept(at) ? `${at > 0 && !isKept(at - 1) ? "… " : ""}${item}` : [],
  );
  // Several items must not pass for the whole list.
  if (items.length > 1 && !isKept(scores.length - 1)) items.push("…");
  return { ...passage, items };
}

export const sentencesOf = (text: string): string[] => text.split(/(?<=[^\d\s][.!?])\s+(?=[\p{Lu}"])/u);

/** At most `most` characters of a text: from the sentence that is closest to the edit, if the whole does not fit. */
export function quoteOf(text: string, topic: Topic, most: number): string {
  if (text.length <= most) return text;
  const sentences = sentencesOf(text);
  const scores = sentences.map((sentence) => topic.closeness(sentence));
  let start = scores.indexOf(Math.max(...scores));
  const fitsFrom = (at: number, until: number) => sentences.slice(at, until + 1).join(" ").length <= most;
  const closest = start;
  while (start > 0 && fitsFrom(start - 1, closest)) start--;
  return (start > 0 ? "…" : "") + oneLine(sentences.slice(start).join(" "), most);
}

/** The passage that is closest to the edit, if any is as close as `least`. */
export function closestPassage(passages: readonly Passage[], topic: Topic, least: number): string | undefined {
  let best: { text?: string; score: number } = { score: least };
  for (const passage of passages) {
    const text = textOf(narrowed(passage, topic));
    const score = topic.closeness(text);
    if (score > best.score && !topic.namesOnlyOthers(text) && !isElsewhere(passage, topic)) best = { text, score };
  }
  return best.text;
}
