// Finds the few long words of a text that may have a generated part. This loop sees every character of every transcript,
// and regular expressions took several times as long.

const OTHER = 0;
const LOWER = 1;
const UPPER = 2;
const DIGIT = 3;
const JOINER = 4;
const CLASSES = Uint8Array.from(
  { length: 128 },
  (_, code) =>
    [/[a-z]/, /[A-Z]/, /\d/, /[_.+/=-]/].findIndex((characters) => characters.test(String.fromCharCode(code))) + 1,
);

export const SHORTEST_WORD = 16;
/** A longer one is encoded data. */
const LONGEST_WORD = 8192;
/** Nearly every generated value has this many signs of chance between two joiners, and few names or paths do. */
const FEWEST_SIGNS = 2;
/** A run of capitals or of digits this long is no word or number either. */
const LONGEST_RUN = 11;

const classAt = (text: string, at: number) => {
  const code = text.charCodeAt(at);
  return code < 128 ? (CLASSES[code] ?? OTHER) : OTHER;
};

/** A sign is a letter beside a digit, or a capital after a part of a name too short to be a word. */
function hasSignsOfChance(text: string, start: number, end: number): boolean {
  for (let at = start, signs = 0, run = 0, before = JOINER; at < end; at++) {
    const now = classAt(text, at);
    if (now === JOINER) signs = 0;
    else if (now === before) run++;
    else if (before !== JOINER && (now === DIGIT || before === DIGIT || (before === LOWER && run < 2))) signs++;
    if (now !== before) run = 1;
    if (signs >= FEWEST_SIGNS || (run > LONGEST_RUN && (now === UPPER || now === DIGIT))) return true;
    before = now;
  }
  return false;
}

export function chanceWordsIn(text: string): { word: string; start: number }[] {
  const words = [];
  // Any word that is long enough covers one of the places at which this looks.
  for (let at = SHORTEST_WORD - 1; at < text.length; at += SHORTEST_WORD) {
    if (classAt(text, at) === OTHER) continue;
    let start = at;
    while (start > 0 && classAt(text, start - 1) !== OTHER) start--;
    while (at < text.length && classAt(text, at) !== OTHER) at++;
    const fits = at - start >= SHORTEST_WORD && at - start <= LONGEST_WORD;
    if (fits && hasSignsOfChance(text, start, at)) words.push({ word: text.slice(start, at), start });
  }
  return words;
}
