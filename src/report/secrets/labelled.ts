// Secrets that a name gives away: in assignments, pairs, defaults, headers, flags and sentences.
// Every repetition is bounded, so time is linear.
import { LABEL_WORD, type Label, labelOf, wordsOf } from "./labels";
import type { Match } from "./match";
import { hasAnId, hasLettersAndDigits, isPlaceholder, isRandom } from "./values";

const QUOTE = String.raw`\\{0,3}["'\x60]`;
const GAP = String.raw`[ \t]{0,40}`;
const REST_OF_NAME = String.raw`(?<rest>[\w-]{0,40})`;
/** What closes a name, as in `env["KEY"]`, `getenv("KEY")`, `**Key**` or `Key [None]:`. */
const CLOSING = String.raw`(?<closing>${QUOTE}[\])]{0,2}|\*\*)?(?: ?[[(][^\])\n]{0,24}[\])](?=:))?`;

/** What a declaration may say of a variable before it gives the value. */
const DESCRIPTION = String.raw`(?:(?:type|description|sensitive)\b[^\n]{1,200}\n${GAP}){0,3}`;

/** What can stand between a name and its value. */
const LINKS = {
  pair: String.raw`(?:[\s,{\d→|+-]|\\n){1,80}${DESCRIPTION}(?:${QUOTE})?(?:[Vv]alue|default|ParameterValue)(?:${QUOTE})?${GAP}[:=]${GAP}`,
  fallback: String.raw`:-|\s{0,20}(?:\|\||\?\?|\?:|or(?= [^\x60]))\s{0,20}|\)?\.(?:unwrap_or|orElse|default)\(`,
  sign: String.raw`${GAP}(?:(?:: ?&?|(?<= ))(?:[Ss]tring|str)\?? ?=|:=|=>|\?=|=(?!=)|:(?!:)(?:\*\*(?= ))?)${GAP}`,
  tag: String.raw`>(?=[^\s<]{1,4096}<\/)`,
  comma: String.raw`,\s{0,20}(?:default ?[=:] ?)?(?=${QUOTE})`,
  call: String.raw`\((?=${QUOTE})`,
  phrase: String.raw` (?:is [a-z]{2,12}ed )?(?:for|of)(?: [\w@.'-]{1,40}){1,4}?(?: is:?|:) {1,4}`,
  space: String.raw`[ \t]{1,40}(?:(?<verb>is|was|to|as|be)(?: now)?:? {1,4}|\| {1,40})?`,
};
type Link = keyof typeof LINKS;
const LINK_NAMES = Object.keys(LINKS) as Link[];

const VALUE =
  String.raw`\\{0,3}(?<quote>["'\x60])(?:(?:Bearer|Basic|Token) )?(?<quoted>(?:(?!\\{0,3}\k<quote>)[^\r\n]|\\\\|(?<=\w)\\\k<quote>(?=\w)){4,4096}?)(?<closingQuote>\\{0,3}\k<quote>)(?!\w)|` +
  String.raw`(?:${QUOTE}|[“‘«]|\*\*)?(?:(?:Bearer|Basic|Token) )?(?<bare>[^\s"'\x60\\…“”‘’«»]{4,4096})`;

const AFTER_LABEL = new RegExp(
  `${REST_OF_NAME}${CLOSING}(?:${LINK_NAMES.map((name) => `(?<${name}>${LINKS[name]})`).join("|")})(?:${VALUE})`,
  "y",
);
/** "API key" and "Secret Access Key" are names too. */
const WORD_BEFORE = /\b(?:api|access|secret|private|license|subscription|public|cache|primary|foreign|sort|page) $/i;
const LONGEST_NAME = 60;
/** In code and addresses, a value ends at these. In an environment's line they can be a part of it. */
const END_IN_CODE = /[,;&<>(){}[\]|]|\*\*/;
const MEMBER = /^[&*!]?[a-z_]\w{0,30}(?:(?:[?!]?\.|::|->)[a-z_]\w{0,40})+!?$/i;
/** A passphrase has spaces, but so has `password: "Enter your password"`. */
const MESSAGE =
  /^\p{Lu}\p{Ll}* |^\W|[:,] |%[sv]|pass|secret|\b(?:an?|the|is|be|of|for|to|not|too|at|in|and|or)\b|^[a-z]+ [a-z]+$/u;
/** Its digit does not make a name such as "auth_token_v2" a secret. */
const VERSION = /[_.:-]v\d$/;
const SHORTEST_UNSURE = 16;
const SHORTEST_WITHOUT_DIGITS = 20;

const isCapitals = (name: string) => name === name.toUpperCase();
const isGenerated = (value: string) => isRandom(value) && !/\s/.test(value);

/** A constant that spells its own name, as in `RESET_PASSWORD = "auth/resetPassword"`. */
function spellsItsName(name: string, value: string): boolean {
  const ending = /^(?:[a-z]{1,30}[:/.])?([a-z_-]{1,100})(?:v\d)?$/i.exec(value)?.[1];
  const words = wordsOf(ending ?? "");
  return words.length > 1 && words.every((word) => wordsOf(name).includes(word));
}

/** Whether a string that a field or a variable of this name holds is a secret. */
export function isSecretOf({ name, kind, isSure }: Label, value: string): boolean {
  if (value.length < 4 || isPlaceholder(value) || spellsItsName(name, value)) return false;
  if (!isSure)
    return value.length >= (kind === "password" ? 0 : SHORTEST_UNSURE) && isGenerated(value) && !hasAnId(value);
  if (/\s/.test(value)) return (kind === "password" || (kind === "secret" && isCapitals(name))) && !MESSAGE.test(value);
  if (kind === "password") return true;
  const unversioned = value.replace(VERSION, "");
  if (isGenerated(unversioned) || (value.length >= 8 && hasLettersAndDigits(unversioned))) return true;
  if (kind === "key" || value.includes("/")) return false;
  return value.length >= SHORTEST_WITHOUT_DIGITS || (isCapitals(name) && kind === "secret");
}

/** What stands around one value. */
interface Place {
  label: Label;
  link: Link;
  /** The link's own text. */
  between: string;
  /** The text before the name, on its line. */
  before: string;
  hasVerb: boolean;
  endsLine: boolean;
}

function isQuotedSecret(value: string, { label, link, before, hasVerb }: Place): boolean {
  if (link === "phrase") return isChosenPassword(label, value);
  if (link === "call") return isChosenPassword(label, value) || (label.isSure && isLongAndGenerated(value));
  // In `encode(password, "utf16le")`, the name is a variable's, and the text another argument.
  const isVariable = !/["'`]$/.test(before) && !isCapitals(label.name);
  if (link === "comma" && isVariable && !isLongAndGenerated(value)) return false;
  const namesItsValue = link === "comma" || link === "space" ? isCapitals(label.name) || hasVerb : true;
  // A list of names has commas too: ["PASSWORD", "USER"].
  if (link === "comma" && /^[A-Z]+$/.test(value)) return false;
  if (hasVerb && label.kind !== "password") return isGenerated(value) && isSecretOf(label, value);
  return (namesItsValue || isGenerated(value) || isMadeUpPassword(label, value)) && isSecretOf(label, value);
}

const isMadeUpPassword = ({ kind, isSure }: Label, value: string) =>
  kind === "password" && isSure && value.length >= 6 && hasLettersAndDigits(value);

/** These two are for places in which most values are no secrets. */
const isChosenPassword = (label: Label, value: string) =>
  isMadeUpPassword(label, value) && !/[\s/]/.test(value) && !isPlaceholder(value);
const isLongAndGenerated = (value: string) =>
  value.length >= SHORTEST_UNSURE && isGenerated(value) && !hasAnId(value) && !isPlaceholder(value);

/** `TOKEN=abc`, `ENV TOKEN abc` and `--password abc` hold text. In code, a bare word would be a variable. */
function isInEnvironment({ label, link, between, before }: Place): boolean {
  if (link === "space")
    return /^(?:ENV|ARG) $|\b(?:setx|setenv|set -g?x) $/.test(before) || label.name.startsWith("--");
  return between === ":-" || (between === "=" && (isCapitals(label.name) || label.name.startsWith("--")));
}

function isBareSecret(value: string, place: Place): boolean {
  const { label, link, between, before, endsLine } = place;
  // Minified code has objects of one letter, which are no sign of chance.
  const isMember = MEMBER.test(value) && !isRandom(value.replace(/^\w\./, ""));
  if (value.length < 4 || isPlaceholder(value) || isMember || spellsItsName(label.name, value)) return false;
  // The parts of a resource's name, as in "…:eu-west-1:1234:secret:db-a1b2c3".
  if (between === ":" && /(?::[\w-]*){3}:$/.test(before)) return false;
  if (link === "phrase") return isChosenPassword(label, value);
  if (link === "tag") return isSecretOf(label, value);
  if (isInEnvironment(place) && label.isSure) {
    if (link === "space" && /^[a-z-]+$/.test(value) && (label.kind !== "password" || !endsLine)) return false;
    return label.kind === "key"
      ? value.length >= 8 && !/^[a-z_.:-]+[_.:-][a-z]+$/.test(value)
      : !/^\d{1,5}$/.test(value);
  }
  if (link === "fallback") return false;
  if (isGenerated(value)) return (link !== "space" || place.hasVerb || !hasAnId(value)) && isOfItsLength(value, place);
  if (label.kind !== "password" || !label.isSure || /pass|pwd/i.test(value.replace(/^.*\d.*$/, ""))) return false;
  if (isMadeUpPassword(label, value) || between === "=") return true;
  // A whole line of YAML or of an INI file, perhaps numbered or in a diff. A type's name has a capital.
  const isSetting = link === "sign" && endsLine && /^[ \t\d→|+-]*$/.test(before);
  return isSetting && between.trim() === ":" && (isCapitals(label.name) || /^[a-z]/.test(value));
}

/** In prose, "the token abc1234" may be a commit. */
const isOfItsLength = (value: string, { label, link, hasVerb }: Place) =>
  isSecretOf(label, value) &&
  (link !== "space" ||
    hasVerb ||
    label.kind === "password" ||
    /[_-]/.test(label.name) ||
    value.length >= SHORTEST_UNSURE);

/** Of the characters up to the next space, those that are the value. Undefined for a call, an index or a type. */
function bareValueOf(word: string, place: Place): string | undefined {
  const isInAddress = /[?&]$/.test(place.before);
  const isWholeLine = place.endsLine && place.link === "sign" && /^(?:[ \t\d→|+-]*|export |ENV )$/.test(place.before);
  if (!isInAddress && (isInEnvironment(place) || (isWholeLine && place.label.kind === "password" && /\d/.test(word)))) {
    if (isWholeLine && !/[,;]$|\(.*\)$|\[.*\]$/.test(word)) return word;
    if (isInEnvironment(place)) return word.replace(/[;&|].*|[,.)>\]]+$/, "");
  }
  const end = word.search(END_IN_CODE);
  if (end >= 0 && /[([{]|<(?!\/)/y.test(word.slice(end, end + 2))) return undefined;
  const value = end < 0 ? word : word.slice(0, end);
  return value.replace(place.label.kind === "password" ? /[.:]$/ : /[.:!?]{1,2}$/, "");
}

/** The line before a word, parted where the name begins that the word is in. */
function leadOf(text: string, wordStart: number): { before: string; nameSoFar: string } {
  const near = text.slice(Math.max(0, wordStart - LONGEST_NAME), wordStart);
  const escapedBreak = near.lastIndexOf("\\n");
  const line = near.slice(Math.max(near.lastIndexOf("\n") + 1, escapedBreak < 0 ? 0 : escapedBreak + 2));
  let start = line.length;
  while (start > 0 && /[\w.-]/.test(line.charAt(start - 1))) start--;
  start -= WORD_BEFORE.exec(line.slice(Math.max(0, start - 14), start))?.[0].length ?? 0;
  return { before: line.slice(0, start), nameSoFar: line.slice(start) };
}

function matchAt(text: string, wordStart: number, wordEnd: number): Match | undefined {
  AFTER_LABEL.lastIndex = wordEnd;
  const groups = AFTER_LABEL.exec(text)?.groups;
  if (!groups) return undefined;
  const { rest = "", quoted, bare = "", verb, closingQuote = "" } = groups;
  const end = AFTER_LABEL.lastIndex - closingQuote.length;
  const start = end - (quoted ?? bare).length;

  const { before, nameSoFar } = leadOf(text, wordStart);
  // In `process.env.API_KEY`, the name is the last part. In `db.password` too.
  const name = (nameSoFar + text.slice(wordStart, wordEnd) + rest).replace(/^.*\.(?=[A-Z_]+$)|^[+-](?!-)/, "");
  const label = labelOf(name);
  const link = LINK_NAMES.find((one) => groups[one] !== undefined);
  // The end of a path, such as /etc/passwd, names no value, unless one is assigned to it.
  if (!label || !link || (before.endsWith("/") && link !== "sign")) return undefined;
  const endsLine = /^[ \t]*(?:\r|\n|\\n|$| #)/.test(text.slice(end, end + 20));
  const place = { label, link, between: groups[link] ?? "", before, hasVerb: verb !== undefined, endsLine };

  const value = quoted ?? bareValueOf(bare, place);
  if (value === undefined || !(quoted ? isQuotedSecret : isBareSecret)(value, place)) return undefined;
  return { start, end: start + value.length, kind: label.kind, label: name };
}

export function labelledSecrets(text: string): Match[] {
  const matches: Match[] = [];
  for (const { 0: word, index } of text.matchAll(LABEL_WORD)) {
    const end = index + word.length;
    // "keyboard" and "tokens" name no secret, and a secret may itself have such a word.
    if (/[a-z]/.test(text.charAt(end)) || index < (matches.at(-1)?.end ?? 0)) continue;
    const match = matchAt(text, index, end);
    if (match) matches.push(match);
  }
  return matches;
}
