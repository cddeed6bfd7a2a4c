import { clip, oneLine } from "./text";

const EXCERPT_LENGTH = 400;
const TITLE_LENGTH = 160;

/** One short line that asks for a plan to be carried out, then the plan. */
const PLAN_HANDOVER = /^[^\n]{0,60}\b(?:implement|execute|follow|carry out)\b[^\n]{0,40}\bplan\b[^\n]{0,20}:\s*\n/i;
const PLAN_LABEL = /^(?:implementation |proposed )?plan(?:\s*:|\s+[-–—])\s*/i;
const SECTION_HEADING = /^(?:(?:implementation )?plan|context|summary|overview|goal|problem|background):?$/i;

/** A plan's opening, without the headings that all plans share. */
export function planExcerpt(plan: string): string {
  const lines = plan
    .slice(0, EXCERPT_LENGTH * 4)
    .split("\n")
    .map((line) => line.replace(/^#+\s+/, "").trim())
    .filter((line) => line && !SECTION_HEADING.test(line));
  return clip(lines.join("\n").replace(PLAN_LABEL, ""), EXCERPT_LENGTH);
}

/** A prompt's opening. A handed-over plan starts at its heading, since they all share the line before. */
export function promptExcerpt(text: string): string {
  const opening = text.trimStart();
  const handover = PLAN_HANDOVER.exec(opening.slice(0, EXCERPT_LENGTH));
  return (handover && planExcerpt(opening.slice(handover[0].length))) || clip(opening.trimEnd(), EXCERPT_LENGTH);
}

export const titleLine = (excerpt: string): string =>
  oneLine(excerpt.trimStart().split("\n", 1)[0] ?? "", TITLE_LENGTH);

export const wordSet = (words: string): Set<string> => new Set(words.split(" "));
const YES = wordSet(
  "y yes yeah yea yep yup sure ok okay k lgtm agreed approved correct exactly ja oui si sí sim да はい 好 好的 是 可以 继续 네",
);
/** Words that name no task of their own. */
const FILLER = wordSet(
  "please pls thanks thank you do it go ahead on for let lets let's us that this these those them both all and the a b c d " +
    "option options approach proceed continue sounds looks good great fine perfect right is its it's works i like with " +
    "can could we try implement apply ship fix add make change changes so now then first second third one ones last sorry done two three four five six of",
);
const LONGEST_APPROVAL = 60;
/** "Yes, accordion" still answers a question; "ok, revert" begins a new request. */
const OPENS_AN_ANSWER = /^(?:yes|yeah|yea|yep|yup)$/;
const CONTINUATION =
  /^\W*(?:(?:please|sorry|ok|okay|done|let's)\W+)*(?:continue|go on|carry on|keep going|继续)(?:\W+please)?\W*$/i;

/** Whether a prompt only agrees to, or picks from, what the agent proposed. */
export function isMereApproval(text: string): boolean {
  if (text.length > LONGEST_APPROVAL) return false;
  const words =
    text
      .toLowerCase()
      .replaceAll("’", "'")
      .match(/[\p{L}\p{N}']+/gu) ?? [];
  if (words.length === 0) return /[👍👌✅]/u.test(text);
  const meaningful = words.filter((word) => !YES.has(word) && !FILLER.has(word) && !/^\d\d?$/.test(word));
  return meaningful.length <= (OPENS_AN_ANSWER.test(words[0] ?? "") ? 2 : 0);
}

/** Whether a prompt only says to go on with the task in hand. */
export const isContinuation = (text: string): boolean => text.length <= LONGEST_APPROVAL && CONTINUATION.test(text);

const plain = (line: string) =>
  line.replace(/^[#>*\s-]+|\*\*|`|\]\([^)\s]*\)/g, (mark) => (mark.startsWith("]") ? "]" : "")).trim();
const OPTION_LINE = /^(?:option |approach )?(\d\d?|[a-d])[.):]\s/i;
/** A question shorter than this, such as "Shall I do that?", does not say what it is about. */
const SHORTEST_CLEAR_QUESTION = 50;

/** What an approval agreed to, from the reply before it: the options that it picks, else the closing question. */
export function approvedPart(reply: string, approval: string): string {
  // Fences are counted from the end, since the reply's beginning may have been cut.
  const lines = reply
    .split("```")
    .filter((_, i, parts) => (parts.length - i) % 2 === 1)
    .flatMap((prose) => prose.split("\n"))
    .map(plain)
    .filter((line) => /\p{L}/u.test(line));
  // "All 3" counts the options, and picks none.
  const picks = approval.replace(/\ball \d+/gi, "").match(/\b(?:\d\d?|[A-D]|(?<=option )[a-d])\b/g) ?? [];
  const picked = picks.flatMap(
    (pick) => lines.findLast((line) => OPTION_LINE.exec(line)?.[1]?.toLowerCase() === pick.toLowerCase()) ?? [],
  );
  if (picked.length > 0) return oneLine(picked.join("; "), EXCERPT_LENGTH);

  const asked = lines.findLastIndex((line) => line.includes("?"));
  const at = asked >= 0 && asked >= lines.length - 6 ? asked : lines.length - 1;
  const closing = lines.slice(at).join(" ");
  const lead =
    closing.length < SHORTEST_CLEAR_QUESTION ? lines.slice(0, at).findLast((line) => line.length > 20) : undefined;
  return oneLine(
    lead ? `${clip(lead, EXCERPT_LENGTH - SHORTEST_CLEAR_QUESTION - 1)} ${closing}` : closing,
    EXCERPT_LENGTH,
  );
}
