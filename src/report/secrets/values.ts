// What a value looks like, whatever stands around it.

/** A word, a number or an abbreviation within a name. */
const PART = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const LETTER_MEETS_DIGIT = /[A-Za-z](?=\d)|\d(?=[A-Za-z])/g;
/** The parts of a generated value are about two characters long, and those of a name over four. */
const LONGEST_RANDOM_PART = 2.8;
const SHORTEST_RANDOM = 8;
/** By chance its parts can be longer. Then it still has half the vowels of words. */
const UNSPEAKABLE = { fewestParts: 5, longestPart: 4, vowelShare: 0.22 };
/** As in `ChaCha20Poly1305`. */
const WORDS_AND_NUMBERS = /^(?:[A-Z][a-z]{2,20}\d{0,4}){3,20}$/;

const countOf = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** Whether a machine made it up. `readToken2` and `sha256Hash` have digits too, but are words. */
export function isRandom(value: string): boolean {
  if (value.length < SHORTEST_RANDOM || !/[A-Za-z]/.test(value) || WORDS_AND_NUMBERS.test(value)) return false;
  const parts = value.match(PART) ?? [];
  const meanPart = parts.join("").length / parts.length;
  const turns = countOf(value, LETTER_MEETS_DIGIT);
  const separators = countOf(value, /[^A-Za-z0-9]/g);
  // Short words between separators, as in "go-1.22-x86_64", are no sign of chance.
  if (separators > value.length / 5) return false;
  if (meanPart < LONGEST_RANDOM_PART || turns >= Math.max(3, value.length / 10)) return true;
  return (
    separators === 0 &&
    parts.length >= UNSPEAKABLE.fewestParts &&
    meanPart < UNSPEAKABLE.longestPart &&
    countOf(value, /[aeiou]/gi) < countOf(value, /[a-z]/gi) * UNSPEAKABLE.vowelShare
  );
}

/** Whether it has a long word. So many small letters also meet by chance, but can then hardly be spoken. */
export const hasALongWord = (value: string): boolean =>
  (value.match(/[a-z]{9,}/g) ?? []).some((letters) => !/[^aeiouy]{5}/.test(letters));

/** Whether it has a commit, a checksum or a UUID, which only a sure label makes a secret. */
export const hasAnId = (value: string): boolean =>
  /(?<![a-z0-9])(?:[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?![a-z0-9])/i.test(value);

export const hasLettersAndDigits = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value);

/** A variable, a template, a path, an address or a flag. */
const REFERENCE =
  /^(?:\$\{?[A-Za-z_]\w*\}?$|\$\(|%\w+%?$|[<{[(=]|--|\.{0,2}\/[\w.-]+\/|~\/|[a-z][\w+]*:\/\/|[A-Z]:\\)|\$\{|\{\{|#\{/;
const STAND_IN =
  /(?:^|[^a-z])(?:your|my|here|example|sample|placeholder|change[_-]?me|replace|insert|todo|dummy|fake|mock|test|invalid)(?![a-z])/i;
const NO_VALUE =
  /^(?:true|false|null|nil|none|undefined|string|number|boolean|0x[\da-f]{1,4}|required|optional|password|passwd|pass|secret|token|empty|hidden|unset)$/i;
/** What masking and redaction leave, here and in other tools. */
const BLANKED = /^(.)\1*$|redacted|\[masked\]|x{6}|X{6}|\*{3}|\.{3}|•{3}/i;
const CONSTANT_NAME = /^[A-Z]+(?:_[A-Z0-9]+)+$/;

export const isBlanked = (value: string): boolean => BLANKED.test(value);

/** Whether it only stands where a secret would. */
export function isPlaceholder(value: string): boolean {
  if (isBlanked(value) || NO_VALUE.test(value)) return true;
  if (isRandom(value) && /^[\w$%=+/-]+$/.test(value) && !/^(?:\$[A-Z_\d]+$|\/[a-z]+\/)/.test(value)) return false;
  return REFERENCE.test(value) || STAND_IN.test(value) || CONSTANT_NAME.test(value);
}

const SHORTEST_DISTINCT = 6;

/** Whether other text may have it by chance, as "postgres" or "5432". Such a value is a secret only in its place. */
export const isOrdinary = (value: string): boolean =>
  value.length < SHORTEST_DISTINCT || /^(?:\p{Lu}?\p{Ll}{1,14}|\p{Lu}{1,14}|\d{1,11})$/u.test(value);
