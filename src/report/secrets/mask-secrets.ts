import { withoutEscapes } from "../../model/text";
import { isNamedSecret, looksRandom, patternSpans } from "./patterns";
import { presetSpans, type Span } from "./preset";

export interface Masked<T> {
  value: T;
  /** Different secrets: one that occurs ten times counts once. */
  count: number;
}

/** What is masked also where nothing around it gives it away: secrets' words, and how they begin. */
export interface KnownSecrets {
  words: ReadonlySet<string>;
  openings: ReadonlySet<string>;
}

const MASK = "[masked]";
const WORD = /[^\s"'`=:,;@&|()<>[\]{}\\…→]{4,8192}/g;
const SHORTEST_REPEATED = 8;

/** Without a diff's mark, emphasis, or a sentence's full stop. */
const bare = (word: string) => word.replace(/^[+*-]{1,2}|[.*!?]{1,3}$/g, "");
const wordsOf = (secret: string) => (secret.match(WORD) ?? []).map(bare);

function merged(spans: Span[]): Span[] {
  const apart: [number, number][] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = apart.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else apart.push([start, end]);
  }
  return apart;
}

/** Lines stay lines and keep their diff marks, so that a diff's numbers still hold. */
function blanked(text: string, spans: readonly Span[]): string {
  let result = "";
  let done = 0;
  for (const [start, end] of spans) {
    result += text.slice(done, start) + text.slice(start, end).replace(/((?<=\n)[ +-])?[^\r\n]+/g, `$1${MASK}`);
    done = end;
  }
  return result + text.slice(done);
}

const isLine = (item: unknown): item is string => typeof item === "string" && !item.includes("\n");

/** A copy of plain data with each text changed, the names of fields too. A list of lines is one text. */
function mapTexts(value: unknown, change: (text: string, name: string) => string, name = ""): unknown {
  if (typeof value === "string") return change(value, name);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    if (value.length > 1 && value.every(isLine)) return change(value.join("\n"), "").split("\n");
    return value.map((item) => mapTexts(item, change, name));
  }
  // As in a list of variables or headers: { name: "API_KEY", value: "…" }.
  const label = "name" in value && typeof value.name === "string" ? value.name : "";
  return Object.fromEntries(
    Object.entries(value).map(([field, item]) => [
      change(field, ""),
      // A picture's bytes would now and then look like a token.
      field === "base64" && "mediaType" in value ? item : mapTexts(item, change, field === "value" ? label : field),
    ]),
  );
}

/** What the rules found in some plain data. */
class Findings implements KnownSecrets {
  private readonly spansByText = new Map<string, Span[]>();
  private readonly whole = new Set<string>();
  private readonly cutShort = new Set<string>();
  readonly words = new Set<string>();
  readonly openings = new Set<string>();

  constructor(
    value: unknown,
    private readonly elsewhere?: () => KnownSecrets,
  ) {
    // Colours, as grep's, would split a secret or hide where it begins.
    mapTexts(value, (text, name) => {
      this.scan(withoutEscapes(text), name);
      return text;
    });
  }

  get count(): number {
    const onlyCut = [...this.cutShort].filter((word) => !this.openings.has(word.slice(0, SHORTEST_REPEATED)));
    return this.whole.size + onlyCut.length;
  }

  private scan(text: string, name: string): void {
    if (isNamedSecret(name, text)) this.note(text, false);
    if (text.length < SHORTEST_REPEATED || this.spansByText.has(text)) return;
    const spans = merged([...presetSpans(text), ...patternSpans(text)]);
    this.spansByText.set(text, spans);
    for (const [start, end] of spans) this.note(text.slice(start, end), text[end] === "…");
  }

  spansIn(text: string, name: string): Span[] {
    if (isNamedSecret(name, text)) return [[0, text.length]];
    const spans = [...(this.spansByText.get(text) ?? [])];
    for (const { 0: found, index } of this.whole.size > 0 || this.elsewhere ? text.matchAll(WORD) : []) {
      const word = bare(found);
      // Titles and targets arrive already cut, perhaps in the middle of a secret.
      const isCut = text[index + found.length] === "…" && this.knows("openings", word.slice(0, SHORTEST_REPEATED));
      if (!isCut && !(looksRandom(word) && this.knows("words", word))) continue;
      const start = index + found.indexOf(word);
      spans.push([start, start + word.length]);
    }
    return merged(spans);
  }

  private knows(kind: keyof KnownSecrets, word: string): boolean {
    return this[kind].has(word) || (this.elsewhere?.()[kind].has(word) ?? false);
  }

  private note(secret: string, isCut: boolean): void {
    const words = wordsOf(secret);
    // Its longest word, since a key's lines come with different marks and numbers before them.
    const identity = words.reduce((longest, word) => (word.length >= longest.length ? word : longest), "") || secret;
    (isCut ? this.cutShort : this.whole).add(identity);
    for (const word of isCut ? [] : words) {
      for (let length = 4; length <= SHORTEST_REPEATED; length++) this.openings.add(word.slice(0, length));
      // A password such as "postgres" is masked where it is assigned, not wherever the word is used.
      if (looksRandom(word)) this.words.add(word);
    }
  }
}

export function secretsIn(value: unknown): KnownSecrets {
  const { words, openings } = new Findings(value);
  // A slice would keep its whole text in memory.
  return structuredClone({ words, openings });
}

/**
 * Masks the secrets in a text, or in every text of some plain data. Call it before anything is cut. For a part of
 * something, `elsewhere` gives the secrets of the whole, and is asked only about a word that could be one.
 */
export function maskSecrets<T>(value: T, elsewhere?: () => KnownSecrets): Masked<T> {
  const findings = new Findings(value, elsewhere);
  const mask = (text: string, name: string) => {
    const plain = withoutEscapes(text);
    const spans = findings.spansIn(plain, name);
    return spans.length > 0 ? blanked(plain, spans) : text;
  };
  const { count } = findings;
  return { value: count > 0 || elsewhere ? (mapTexts(value, mask) as T) : value, count };
}
