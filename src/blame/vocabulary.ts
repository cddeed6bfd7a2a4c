/** A line with this many letters and digits is as telling as one line can be. */
const TELLING_LETTERS = 30;
const LEAST_SUBSTANCE = 0.05;
/** One of these says about as much as three letters. */
const SYLLABLE = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/gu;

/** From 0 to 1: how unlikely it is that two authors write this text by chance. */
export function substanceOf(essence: string): number {
  const letters = essence
    .slice(0, TELLING_LETTERS * 4)
    .replace(/[^\p{L}\p{N}]+/gu, "")
    .replace(SYLLABLE, "abc").length;
  return Math.min(1, LEAST_SUBSTANCE + letters / TELLING_LETTERS);
}

/** One for each distinct line, so that lines compare by identity. */
export interface Word {
  readonly text: string;
  /** How many edits added it. What many edits write is boilerplate. */
  adders: number;
  lastAdder: number;
  /** The first edit after which the file held it. */
  firstSeen: number;
  substance?: number;
  /** Where it stands in the text that is being searched; set only during a search. */
  places?: number[];
}

export class Vocabulary {
  private readonly words = new Map<string, Word>();

  /** Whether an edit before this one shows the line. */
  isSeenBefore(text: string, edit: number): boolean {
    return (this.words.get(text)?.firstSeen ?? Infinity) < edit;
  }

  wordOf(text: string): Word {
    let word = this.words.get(text);
    if (!word) {
      word = { text, adders: 0, lastAdder: -1, firstSeen: Infinity, substance: undefined, places: undefined };
      this.words.set(text, word);
    }
    return word;
  }
}

export const evidenceOf = (word: Word): number =>
  (word.substance ??= substanceOf(word.text) / Math.max(1, word.adders));
