// What a prompt asks for, in one line that can be read without its conversation.
import { promptExcerpt, wordSet } from "./prompts";
import { oneLine } from "./text";
import { subjectWords, tellingLine } from "./title-wording";

const LONGEST = 180;
/** With fewer, a prompt in mid-conversation is one like "use the other helper". */
const FEWEST_WORDS = 3;

/** "I got this feedback:" says little without the next line. */
const LEAD_IN = /: *\n\s*(?:```.*\n)?/;
const PASTED_DATA = / \[?\{".{60,}/;
/** A test's or a program's output, pasted with no word of the person's. */
const PASTED_OUTPUT = /^(?:[={[]|(?:FAIL(?:ED)?|ERROR|panic|Traceback)\b|\w*Error:)/;

/** Steps that follow any work, and remarks on how it goes. */
const CHORES = wordSet(
  "commit commits committed push pushed pull rebase amend stage stash draft create update run rerun test tests lint linter " +
    "fmt format ci build pass passing fail failing failed still work works working done all everything them they not don't " +
    "doesn't didn't great good nice cool perfect fine sure wait actually too as well up out right new last latest next",
);

/** A script without spaces has long runs in place of words. */
const sizeOf = (word: string) =>
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(word) ? word.length / 2 : 1;

/** Undefined for a greeting, a chore or a remark. A session's first prompt sets its task, however short or routine it is. */
export function askLine(prompt: string, isFirst: boolean): { text: string; isPlan?: true } | undefined {
  const excerpt = promptExcerpt(prompt);
  const line = tellingLine(excerpt.replace(LEAD_IN, ": "));
  if (line === undefined) return undefined;
  const text = oneLine(line.replace(PASTED_DATA, " …"), LONGEST).replace(/ \S{1,20}…$/, " …");
  if (!prompt.trimStart().startsWith(excerpt.slice(0, -1))) return { text, isPlan: true };
  if (!isFirst && PASTED_OUTPUT.test(text)) return undefined;
  const size = subjectWords(text).reduce((sum, word) => sum + (CHORES.has(word) ? 0 : sizeOf(word)), 0);
  return isFirst || size >= FEWEST_WORDS ? { text } : undefined;
}
