// Tells which events reveal a secret, without searching again what was found harmless before.
import type { SessionEvent } from "../../model/events";
import { withoutEscapes } from "../../model/text";
import { chanceWordsIn } from "./chance-words";
import { matchesIn } from "./find-secrets";
import { forEachText } from "./texts";

/** A shorter text is searched sooner than it is cut up. */
const SHORTEST_CUT = 500;
const PARAGRAPH_BREAK = "\n\n";
/** As tools number the lines of a file that they show. */
const LINE_NUMBER = /^ *\d+[→\t]/gm;
/** What stands before a paragraph can make a secret of a random word this near its start. */
const OPENING_LENGTH = 200;
/** A paragraph keeps its whole text in memory. */
const MOST_KEPT_CHARACTERS = 20_000_000;

const withoutNumbers = (text: string) =>
  text.slice(0, 20).search(LINE_NUMBER) === 0 ? text.replace(LINE_NUMBER, "") : text;

/** Most of a project's transcripts is the same few files over and over, each time with a small change. */
export class Discovery {
  private readonly harmless = new Set<string>();
  private keptCharacters = 0;

  reveals({ id, ...event }: SessionEvent): boolean {
    let reveals = false;
    forEachText(event, (text, name) => {
      reveals ||=
        text.length < SHORTEST_CUT
          ? matchesIn(withoutEscapes(text), name).length > 0
          : this.longTextReveals(text, name);
    });
    return reveals;
  }

  private longTextReveals(text: string, name: string): boolean {
    const paragraphs = withoutNumbers(withoutEscapes(text)).split(PARAGRAPH_BREAK);
    const isNew = paragraphs.map((paragraph) => !this.harmless.has(paragraph));
    if (!isNew.includes(true)) return false;
    for (let start = isNew.indexOf(true), end; start >= 0; start = isNew.indexOf(true, end)) {
      end = isNew.includes(false, start) ? isNew.indexOf(false, start) : isNew.length;
      // A name, or a key's first line, may stand in the paragraph before its value.
      const lead = start > 0 ? [paragraphs[start - 1]?.slice(-OPENING_LENGTH)] : [];
      if (matchesIn([...lead, ...paragraphs.slice(start, end)].join(PARAGRAPH_BREAK), name).length > 0) return true;
    }
    this.keep(
      paragraphs.filter((_, at) => isNew[at]),
      text.length,
    );
    return false;
  }

  private keep(paragraphs: readonly string[], textLength: number): void {
    this.keptCharacters += textLength;
    if (this.keptCharacters > MOST_KEPT_CHARACTERS) {
      this.harmless.clear();
      this.keptCharacters = textLength;
    }
    for (const one of paragraphs) if (chanceWordsIn(one.slice(0, OPENING_LENGTH)).length === 0) this.harmless.add(one);
  }
}
