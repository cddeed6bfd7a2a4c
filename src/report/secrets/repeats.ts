// Finds known secrets again, also where nothing around them gives them away, and where they were cut short.
import { compareText } from "../../model/text";
import type { Secret } from "./find-secrets";
import { spellingsOf } from "./spellings";

export interface Repeat {
  start: number;
  end: number;
  secret: Secret;
  /** The secret was cut off here. */
  isBeginning?: true;
}

interface Spelling {
  /** In lower case: a title or a branch's name may have changed it. */
  text: string;
  secret: Secret;
  /** The shortest spelling that this one begins with, which may be itself. */
  root: Pick<Spelling, "text" | "secret">;
}

/** How much of a secret's beginning counts as the secret: before an ellipsis, and where a word merely ends. */
const SHORTEST_BEGINNING = { beforeEllipsis: 4, atWordEnd: 16 };
/** So much of the end of a long secret is looked for too. */
const ENDING = 12;
const SHORTEST_WITH_ENDING = 24;

/** "İ" is the one letter whose lower case is longer. */
const lowerCase = (text: string) => text.replaceAll("İ", "i").toLowerCase();

/** The four characters up to here as one small number, which tells most places that need no closer look. */
const nextTag = (tag: number, code: number) => ((tag << 5) ^ code) & 0xfffff;
const TAG_LENGTH = 4;

function tagOf(text: string): number {
  let tag = 0;
  for (let at = 0; at < TAG_LENGTH; at++) tag = nextTag(tag, text.charCodeAt(at) & 31);
  return tag;
}

function sharedLength(text: string, start: number, other = ""): number {
  let length = 0;
  while (length < other.length && text.charCodeAt(start + length) === other.charCodeAt(length)) length++;
  return length;
}

export class Repeats {
  /** Sorted, so that the one which shares most with a place is found by bisection. */
  private readonly spellings: Spelling[] = [];
  private readonly tags = new Set<number>();
  /** By its ending, the whole of a spelling. */
  private readonly wholes = new Map<string, string>();

  constructor(secrets: readonly Secret[], spell = spellingsOf) {
    const all = secrets.flatMap((secret) => spell(secret).map((text) => ({ text: lowerCase(text), secret })));
    for (const { text, secret } of [...all]) {
      const ending = text.slice(-ENDING);
      if (text.length < SHORTEST_WITH_ENDING || secret.isCut || !/^\w+$/.test(ending) || !/\d/.test(ending)) continue;
      this.wholes.set(ending, text);
      all.push({ text: ending, secret });
    }
    for (const spelling of all.sort((a, b) => compareText(a.text, b.text))) {
      const root = this.spellings.at(-1)?.root;
      this.spellings.push({ ...spelling, root: root && spelling.text.startsWith(root.text) ? root : spelling });
      this.tags.add(tagOf(spelling.text));
    }
  }

  /** In order. They may overlap. */
  in(original: string): Repeat[] {
    if (this.spellings.length === 0) return [];
    const text = lowerCase(original);
    const repeats: Repeat[] = [];
    for (let at = 0, tag = 0; at < text.length; at++) {
      tag = nextTag(tag, text.charCodeAt(at) & 31);
      const repeat = at >= TAG_LENGTH - 1 && this.tags.has(tag) ? this.repeatAt(text, at - TAG_LENGTH + 1) : undefined;
      if (!repeat) continue;
      repeats.push(repeat);
      at = repeat.end - 1;
    }
    return repeats;
  }

  private repeatAt(text: string, start: number): Repeat | undefined {
    const { spelling, length } = this.closestTo(text, start);
    if (!spelling) return undefined;
    const end = start + length;
    if (length >= spelling.root.text.length) {
      const { secret } = length === spelling.text.length ? spelling : spelling.root;
      return { start: this.startOfEnding(text, start, end), end, secret };
    }
    const after = text.slice(end, end + 3);
    const { beforeEllipsis, atWordEnd } = SHORTEST_BEGINNING;
    const least = /^(?:…|\.{3}| …)/.test(after) ? beforeEllipsis : /^[\w-]/.test(after) ? Infinity : atWordEnd;
    return length >= least && !this.wholes.has(spelling.text)
      ? { start, end, secret: spelling.secret, isBeginning: true }
      : undefined;
  }

  /** Where a secret has lost its beginning, as much as is left of it. */
  private startOfEnding(text: string, start: number, end: number): number {
    const whole = this.wholes.get(text.slice(start, end)) ?? "";
    let length = end - start;
    while (length < whole.length && text[end - length - 1] === whole[whole.length - length - 1]) length++;
    return end - length;
  }

  private closestTo(text: string, start: number): { spelling?: Spelling; length: number } {
    let best: { spelling?: Spelling; length: number } = { length: 0 };
    for (let low = 0, high = this.spellings.length; low < high;) {
      const middle = (low + high) >> 1;
      const spelling = this.spellings[middle];
      const length = sharedLength(text, start, spelling?.text);
      if (length > best.length || (length === best.length && length === spelling?.text.length))
        best = { spelling, length };
      if (length === spelling?.text.length || text.charAt(start + length) > (spelling?.text[length] ?? ""))
        low = middle + 1;
      else high = middle;
    }
    return best;
  }
}
