// Finds the words of a prompt that say what it is about. English has the rules; other languages stay as typed.
import { AGENT_LOOKS } from "./agent-labels";
import { wordSet } from "./prompts";

/** Words that could be said of any session. A text made only of these says nothing. */
const EMPTY = wordSet(
  "hi hello hey hiya yo hallo hola bonjour ciao 你好 こんにちは good morning afternoon evening " +
    "yes yeah yep no ok okay thanks thank please pls sorry help question brainstorm continue go on ahead " +
    "i i'm i've i'd we we're we've you your me my us our it it's its this that these those there there's here here's " +
    "the an some any one other another more few bit thing things something following and or but so then now just again " +
    "also currently quickly first before after of to in into at for from with about by if when what what's how why " +
    "is are was be am do does did doing have has had can could would will should let let's lets need want like " +
    "get got getting see seeing look take make add try running happens understand know think thoughts give tell confirm check " +
    "anything low medium high severity",
);
/** The names of routine work. A text with no other subject tells the kind of work, but not what it was done on. */
const ROUTINE = wordSet(
  "review reviewing change changes branch pr feedback comment comments open address respond together start working way through " +
    "against main parent origin merge conflict conflicts fix resolve commit error errors problem issue issues",
);

/** An agent is greeted by its whole name, or by the first word of that. */
const NAMES = [...AGENT_LOOKS.values()].flatMap(({ label }) => [label, label.replace(/ .*/, "")]);
const GREETING = `(?:hi|hello|hey)(?: there| ${NAMES.join("| ")})?`;
const COURTESIES = [
  `${GREETING}(?= *[,.!:–—-]| +(?:can|could|would|please|i|let's)\\b)`,
  "(?:ok|okay|so|well|alright|yes|yeah|thanks|thank you|sorry|hmm|oh|ugh|help|q|question)(?= *[,.!:–—-])",
  "ok|okay|please|pls|kindly|let's|let us|right now",
  "(?:can|could|would|will) (?:you|we)(?: also| just| maybe| quickly)?",
  "i(?: do| just)? (?:want|need|would like)(?: you| us)? to|i'd like(?: you| us)? to|we need to",
  "help me(?: to)?(?= understand)|i think(?: that)?|i(?:'ve| just)? noticed(?: that)?",
  "(?:have|take) a(?: quick)?(?= look\\b)",
];
/** The space after it keeps "ok.js" and "hello-world" whole. */
const OPENING = new RegExp(`^(?:${COURTESIES.join("|").replaceAll("'", "['’]")})(?: *[,.!:–—-]+)? +`, "i");
const CLOSING = /(?:,? (?:please|for me|thanks))?[?.!]?$/i;
/** A heading's, a list's or a pasted shell prompt's mark. */
const LEADING_MARK = /^(?:[#>*•❯-]+|\d\.|[A-D]\)) +/;
/** Sets the agent's part, and is the same whatever the task. */
const ROLE = /^(?:you are|you're|act as) an? /i;
const END_OF_CLAUSE = /(?<=[:.?!]) +| +[-–—] +/g;

const PULL_REQUEST_LINK = /(?:\bPR +)?https:\/\/github\.com\/[\w.-]+\/[\w.-]+\/pull\/(\d+)[\w/#-]*/gi;
/** Jira and Linear put a ticket's key in its address. */
const TICKET_LINK = /https:\/\/\S+?\/(?:browse|issue)\/([A-Z][A-Z\d]+-\d+)(?:\/([\w-]+))?[\w/#=&-]*/g;
const ISSUE_LINK = /(?:\bissue +)?https:\/\/github\.com\/[\w.-]+\/[\w.-]+\/issues\/(\d+)[\w/#-]*/gi;
const ABSOLUTE_PATH = /(?<=^|[ `"'(])~?\/(?:[\w.-]+\/)+([\w.-]+)/g;
const FILE_PATH = /(?<=^|[ `"'(])[~.]{0,2}\/?(?:[\w.-]+\/)+([\w-]+\.[a-z]{1,5})\b(?!\/)/g;
/** A longer path would fill a row by itself. */
const LONGEST_PATH = 32;

const wordsOf = (text: string) =>
  text
    .toLowerCase()
    .replaceAll("’", "'")
    .match(/[\p{L}\p{N}][\p{L}\p{N}']*/gu) ?? [];

const isEmpty = (word: string) => EMPTY.has(word) || /^(?:[a-z]|\d+)$/.test(word);

/** An agent's name says nothing in "hi Gemini", and is the subject of "add Gemini". */
const LEADING_GREETING = new RegExp(`^${GREETING}\\b`, "i");

export const saysNothing = (text: string): boolean => wordsOf(text.replace(LEADING_GREETING, "")).every(isEmpty);

/** "Review this branch" is routine, and "Review PR 12" is not. */
export const isRoutine = (text: string): boolean =>
  !/\d\d/.test(text) && wordsOf(text).every((word) => isEmpty(word) || ROUTINE.has(word));

/** The words that say what it is about. */
export const subjectWords = (text: string): string[] =>
  wordsOf(text).filter((word) => !isEmpty(word) && !ROUTINE.has(word));

/** Names from code, such as `getUser` or `cart.js`, keep their case. */
const capitalised = (text: string) => text.replace(/^[a-z](?=[a-z']*(?:[,:]? |$))/, (letter) => letter.toUpperCase());

function withoutCourtesies(line: string): string {
  let rest = line;
  while (OPENING.test(rest)) rest = rest.replace(OPENING, "");
  return rest === line ? line : capitalised(rest.replace(CLOSING, ""));
}

/** Whether a clause only announces what follows, as "I got this error:" does and "Fix:" does not. */
const isLeadIn = (clause: string) => saysNothing(clause) || (isRoutine(clause) && wordsOf(clause).length > 3);

function withoutLeadIns(line: string): string {
  let start = 0;
  for (const { index, 0: gap } of line.matchAll(END_OF_CLAUSE)) {
    if (!isLeadIn(line.slice(start, index)) || isRoutine(line.slice(index))) break;
    start = index + gap.length;
  }
  return line.slice(start);
}

const nameIfLong = (path: string, name: string) => (path.length > LONGEST_PATH ? name : path);

/** Links and paths begin alike, so only the part that differs is kept. */
export const shortened = (line: string): string =>
  line
    .replace(PULL_REQUEST_LINK, "PR $1")
    .replace(ISSUE_LINK, "issue $1")
    .replace(TICKET_LINK, (_, key: string, slug?: string) => (slug ? `${key} ${slug}` : key))
    .replace(ABSOLUTE_PATH, nameIfLong)
    .replace(FILE_PATH, nameIfLong);

/** The first line that names a subject, else the first that names routine work, from where it begins to say so. */
export function tellingLine(text: string): string | undefined {
  const lines = text
    .split("\n")
    .map((line) => line.replace(/\s+/g, " ").trim().replace(LEADING_MARK, ""))
    .filter((line) => !line.startsWith("```") && !ROLE.test(line))
    .map((line) => withoutCourtesies(withoutLeadIns(withoutCourtesies(shortened(line)))))
    .filter((line) => !saysNothing(line));
  return lines.find((line) => !isRoutine(line) || !isLeadIn(line)) ?? lines[0];
}
