import { clip, oneLine } from "./text";

export const EXCERPT_LENGTH = 400;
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
