// A count of tokens that errs on the high side, since each model has its own tokenizer and none is at hand.
import { wordSet } from "../model/prompts";

/** Every tokenizer has a token for each of these. */
const COMMON_WORDS = wordSet(
  "the and for with that this from not are was were has have had will would should can could but its all any also now then " +
    "than when what which where who how why there their they them you your our let need use using used add added new get set " +
    "make made into only just one two more some each other same here does don did out see first next after before about like " +
    "think want please keep wait sure know still instead because again later since last never always these those every maybe " +
    "return error type string class file files line lines code test tests update change changes check remove branch commit " +
    "name function issue data user person session sessions edit edits edited editing rejected passed asked wrote words " +
    "instructions past read event said another right work first brief text given case state message command review following",
);
const COMMON_MARKS = wordSet('... ", ":');

/** For each letter from a to z, those that often follow it in English and in code. Tokens end at other pairs. */
const OFTEN_NEXT = (
  "bcdgiklmnprstuvy aeilouy acehiklortu adeiosu acdeflmnprstvx aefiloru aehinor aeiot acdefglmnorstv eosu ei adeilosuy " +
  "abeimop acdegiost cdfglmnoprstuvw aeloprtu u acdeimnorstuy acehiopstu aehiorstuy abceilmnprst aei aehio pt ops e"
).split(" ");
const LETTERS_PER_TOKEN = 4;

/** A word with the space before it, an id of letters and digits, or any other character. */
const PIECE = / ?(?:[A-Za-z]*\d[A-Za-z\d]*|[A-Z]?[a-z]+|\.{3}|"[,:]|[!-~])|[^]/gu;

function tokensOfWord(word: string): number {
  if (COMMON_WORDS.has(word)) return 1;
  let tokens = 0;
  let length = LETTERS_PER_TOKEN;
  for (let at = 0; at < word.length; at++, length++) {
    const goesOn = OFTEN_NEXT[word.charCodeAt(at - 1) - "a".charCodeAt(0)]?.includes(word.charAt(at));
    if (!goesOn || length === LETTERS_PER_TOKEN) {
      tokens++;
      length = 0;
    }
  }
  return tokens;
}

function tokensOfPiece(piece: string): number {
  const bare = piece.length > 1 ? piece.replace(/^ /, "") : piece;
  if (/^[A-Z]?[a-z]+$/.test(bare)) return tokensOfWord(bare.toLowerCase());
  if (COMMON_MARKS.has(bare)) return 1;
  // No tokenizer spends more than a token on a byte. Some normalise first, and some part a space from a digit.
  return Math.max(Buffer.byteLength(/^\d/.test(bare) ? piece : bare), Buffer.byteLength(bare.normalize("NFKC")));
}

export const tokensIn = (text: string): number =>
  (text.match(PIECE) ?? []).reduce((sum, piece) => sum + tokensOfPiece(piece), 0);

/** The text, or as much of its beginning as fits with "..." after it. It ends with a whole word if it can. */
export function withinTokens(text: string, most: number): string {
  if (tokensIn(text) <= most) return text;
  let kept = "";
  let left = most - tokensIn("...");
  for (const piece of text.match(PIECE) ?? []) {
    left -= tokensOfPiece(piece);
    if (left < 0) break;
    kept += piece;
  }
  const wordsEnd = text.lastIndexOf(" ", kept.length);
  return `${(wordsEnd > kept.length * 0.7 ? kept.slice(0, wordsEnd) : kept).replace(/[\s.]+$/, "")}...`;
}
