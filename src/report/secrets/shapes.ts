// Secrets that show by their own shape. The providers' formats come from secretlint; these rules name no provider.
import { chanceWordsIn, SHORTEST_WORD } from "./chance-words";
import { LABEL_WORD, labelOf } from "./labels";
import { type Match, PRIVATE_KEY_KIND, RANDOM_KIND } from "./match";
import { providerSecrets } from "./preset";
import { hasALongWord, hasAnId, isBlanked, isRandom } from "./values";

/** With or without its end, and with what tools put before each line: numbers, diff marks, quotes. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[^]){0,120}?[A-Za-z0-9+/]{40,8192}={0,2}){1,200}(?:(?:(?!-----)[^]){0,120}-{5,6}END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?/g;
const JWT = /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}(?:\.[\w-]*)?/;

/** A whole word, but for a sentence's full stop. */
const BASE64 = /^[A-Za-z0-9+/]{32,128}={0,2}(?=\.?$)/;
const PLAIN_PART = new RegExp(String.raw`[\w-]{${SHORTEST_WORD},}`, "g");

/** After the character before a word: the rest of an escape, or a diff's mark. */
const NOT_OF_THE_WORD = /^[^]((?<=\\)(?:[nrt]|u[0-9a-f]{4})|(?<=%)[0-9A-F]{2}|[+-])/;
/** A commit, a checksum or a part of a UUID. A provider's token has a prefix, and its rules take long. */
const BARE_HEX = /\b[0-9a-f]{4,}\b/g;
/** As in `sk-or-v1-…` or `whsec_…`: the words before a key's random part. */
const PREFIX = /^(?:[a-z][a-z0-9]{0,11}[_-]){1,4}/;
const SAYS_KEY = /(?:^|[_-])(?:[sr]k|key|api|pat|tok|token|\w*sec|secret)[_-]/;
const RANDOM_PART = { afterKeyPrefix: 20, least: 32, mostWithoutPrefix: 60 };
/** After these words, a random value names or checks something. */
const NAMES_AN_ID =
  /(?:(?:\b|_)(?:[Ii][Dd]s?|sha\d*|SHA\d*|md5|h1|pub)|[a-z]I[Dd]s?|[Hh]ash|[Ss]um|[Dd]igest|[Ii]ntegrity|[Tt]ag|[Nn]once|[Cc]ursor|[Ss]ignature|[Ff]ingerprint|[Pp]age_?[Tt]oken|[Pp]ublic\W?_?[Kk]ey|[Cc]ommit|base64|ssh-\w+)\W{1,6}$/;
/** How far before a random value a word such as "key" still speaks of it. */
const SENTENCE_LENGTH = 80;

const hasBothCases = (value: string) => /[a-z]/.test(value) && /[A-Z]/.test(value);
/** A key in letters of both cases has few digits. A drawing's path has many. */
const isMostlyDigits = (value: string) => value.replace(/\D/g, "").length > value.length * 0.55;

/** The kind of secret that the words before a value announce, as in "the key for staging is …". */
function kindAnnounced(before: string, value: string): string | undefined {
  // Commits and checksums come up in sentences about keys too.
  const mayBeAnId = !hasBothCases(value) || hasAnId(value);
  if (mayBeAnId && (value.length < 24 || /^[0-9a-f]{40}$|-/.test(value) || !/(?:\bis|:)[\s"'`*]{1,6}$/.test(before)))
    return undefined;
  if (!/(?:^|[\s,"'`*“‘])$/.test(before)) return undefined;
  for (const { 0: word, index } of [...before.matchAll(LABEL_WORD)].reverse()) {
    const name = /(?:\w+[ _-]?)?$/.exec(before.slice(0, index))?.[0] ?? "";
    const isInProse = /^[\s:]/.test(before.slice(index + word.length)) && !/[{};=]/.test(before.slice(index));
    const label = isInProse ? labelOf(name + word) : undefined;
    if (label && (label.isSure || (label.kind === "key" && !mayBeAnId))) return label.kind;
  }
  return undefined;
}

/** `before` and `after` are the text around it. */
function kindOfRandom(value: string, before: string, after: string): string | undefined {
  const prefix = PREFIX.exec(value)?.[0] ?? "";
  const rest = value.slice(prefix.length);
  if (!isRandom(rest) || isBlanked(rest) || NAMES_AN_ID.test(before) || /^sha\d/.test(prefix)) return undefined;
  if (SAYS_KEY.test(prefix) && rest.length >= RANDOM_PART.afterKeyPrefix && !/^[0-9a-f]{8}-/.test(rest)) return "key";
  const isInPathOrData = /[/+]$/.test(before) || /^(?:[/+]|=|\.\w)/.test(after);
  if (isInPathOrData) return undefined;
  if (hasAnId(value)) return kindAnnounced(before, value);
  const isOfKeyLength = rest.length >= RANDOM_PART.least && (prefix || rest.length <= RANDOM_PART.mostWithoutPrefix);
  const isWordless = !hasALongWord(rest) && /\d/.test(rest);
  const announced = !prefix && isWordless ? kindAnnounced(before, value) : undefined;
  return (
    announced ?? (isOfKeyLength && hasBothCases(rest) && isWordless && !isMostlyDigits(rest) ? RANDOM_KIND : undefined)
  );
}

/** Its slashes make it look like a path, so the words before it must say that it is a secret. */
function kindOfBase64(value: string, before: string): string | undefined {
  const isGenerated = isRandom(value) && hasBothCases(value) && !hasALongWord(value) && !hasAnId(value);
  return isGenerated && !isBlanked(value) && !NAMES_AN_ID.test(before) ? kindAnnounced(before, value) : undefined;
}

/** `name` is that of the field which holds the text. */
function secretsOfWord(text: string, word: string, at: number, name: string): Match[] {
  const hasOnlyIds = chanceWordsIn(word.replace(BARE_HEX, (digits) => ".".repeat(digits.length))).length === 0;
  const known = (hasOnlyIds ? [] : providerSecrets(word)).map((match) => ({
    ...match,
    start: at + match.start,
    end: at + match.end,
  }));
  if (known.length > 0) return known;
  const token = JWT.exec(word);
  if (token && !token[0].includes("REDACTED"))
    return [{ start: at + token.index, end: at + token.index + token[0].length, kind: "json web token" }];
  const textBefore = (start: number) =>
    start === 0 && name ? `${name}: ` : text.slice(Math.max(0, start - SENTENCE_LENGTH), start);
  const encoded = /[+/=]/.test(word) ? BASE64.exec(word)?.[0] : undefined;
  // A plus before it was taken for a diff's mark.
  const announced = encoded && kindOfBase64(encoded, textBefore(at).replace(/\+$/, ""));
  if (announced) return [{ start: at, end: at + encoded.length, kind: announced }];
  return [...word.matchAll(PLAIN_PART)].flatMap(({ 0: value, index }) => {
    const start = at + index;
    const end = at + index + value.length;
    const kind = kindOfRandom(value, textBefore(start), text.slice(end, end + 2));
    return kind ? { start, end, kind } : [];
  });
}

/** The lines of a private key that are secret. */
export const keyLinesOf = (key: string): string[] =>
  (
    key
      .replace(/-----[A-Z0-9 ]+-----|\\+[nr]/g, "\n")
      .match(/[A-Za-z0-9+/]{40,}={0,2}|[A-Za-z0-9+/]{4,39}={0,2}(?=["',\s]*$)/g) ?? []
  ).filter((line) => !/^(?:REDACTEDx*|x+)$/.test(line));

export function shapedSecrets(text: string, name = ""): Match[] {
  const matches: Match[] = [];
  const words = chanceWordsIn(text);
  for (const { 0: key, index } of words.length > 0 ? text.matchAll(PRIVATE_KEY) : []) {
    if (keyLinesOf(key).length > 0) matches.push({ start: index, end: index + key.length, kind: PRIVATE_KEY_KIND });
  }
  for (const { word, start } of words) {
    const skipped = NOT_OF_THE_WORD.exec((text[start - 1] ?? " ") + word)?.[1]?.length ?? 0;
    for (const match of secretsOfWord(text, word.slice(skipped), start + skipped, name)) matches.push(match);
  }
  return matches;
}
