// Tells whether two runs of lines are the same code, as a formatter may spell it: with other quotes, semicolons, trailing
// commas and line breaks, and with the brackets that it puts around what it wraps.

/** A limit on work: how many lines of one side are compared for one wrapped statement. */
const MOST_WRAPPED_LINES = 60;
/** No formatter leaves or wraps a longer line of code, and searching one for strings could cost the square of its length. */
const LONGEST_LINE = 2000;

const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`/g;
/** In a shell, PHP or Ruby, the kind of quotes around this decides what it means. */
const INTERPOLATION = /\$[\w{(]|#\{/;

function withDoubleQuotes(literal: string): string {
  if (literal.startsWith("`") || INTERPOLATION.test(literal)) return literal;
  return `"${literal.slice(1, -1).replace(/\\(["'])|\\./g, (escape, quote?: string) => quote ?? escape)}"`;
}

/** One spelling for all that a formatter may make of a line. `text` has no white space. */
export function spellingOf(text: string): string {
  if (text.length > LONGEST_LINE) return text;
  return text
    .replace(STRING, withDoubleQuotes)
    .replace(/\((\w+)\)=>/g, "$1=>")
    .replace(/[,;]$|[,;](?=[\]}])/g, "");
}

/** The text of those strings of a line that have white space, without quotes and escapes. */
export function spacedStringsIn(line: string): string[] {
  const strings = line.length > LONGEST_LINE ? [line] : (line.match(STRING) ?? []);
  return strings.map((literal) => literal.replace(/[\\'"]/g, "")).filter((text) => /\s/.test(text));
}

/** The spelling of the line with this index, if there is one. */
export type Spellings = (index: number) => string | undefined;

/** Reads the characters of some lines. */
class Reader {
  lineCount = 1;
  private at = 0;
  private depth = 0;
  /** The depths of the open brackets that the other side lacks. */
  private readonly ownBrackets: number[] = [];

  constructor(
    private readonly lines: Spellings,
    private readonly first: number,
    private line: string,
  ) {}

  get char(): string {
    return this.line.charAt(this.at);
  }

  get isAtLineEnd(): boolean {
    return this.at >= this.line.length;
  }

  get isInOwnBracket(): boolean {
    return this.ownBrackets.length > 0;
  }

  /** Returns whether there was one more. */
  nextLine(): boolean {
    const line = this.lineCount < MOST_WRAPPED_LINES ? this.lines(this.first + this.lineCount++) : undefined;
    this.line = line ?? "";
    this.at = 0;
    return line !== undefined;
  }

  advance(): void {
    if (this.char === "(" || this.char === "{") this.depth++;
    else if (this.char === ")" || this.char === "}") this.depth--;
    this.at++;
  }

  skipOwnClosingBracket(): boolean {
    if ((this.char !== ")" && this.char !== "}") || this.ownBrackets.at(-1) !== this.depth) return false;
    this.ownBrackets.pop();
    this.advance();
    return true;
  }

  /** Passes a separator where the other side has a line break, or what only wrapping put here. */
  skipLayout(other: Reader): boolean {
    const { char, at } = this;
    const isSeparator = (char === "," || char === ";") && other.at === 0 && other.lineCount > 1;
    const beginsUnion =
      char === "|" && at === 0 && this.lineCount > 1 && /^\|[^|]/.test(this.line) && other.follows(/[=:]/);
    const opensWrap = (char === "(" || char === "{") && at === this.line.length - 1;
    if (!isSeparator && !beginsUnion && !opensWrap) return false;
    this.advance();
    if (opensWrap) this.ownBrackets.push(this.depth);
    return true;
  }

  private follows(mark: RegExp): boolean {
    return mark.test(this.line.charAt(this.at - 1));
  }
}

/** How many lines of each side, from these indexes on, are the same code. The fewest that are; nothing if none are. */
export function sameCodeAt(a: Spellings, inA: number, b: Spellings, inB: number): [number, number] | undefined {
  const firstOfA = a(inA);
  const firstOfB = b(inB);
  if (!firstOfA || !firstOfB || firstOfA.charCodeAt(0) !== firstOfB.charCodeAt(0)) return undefined;
  const x = new Reader(a, inA, firstOfA);
  const y = new Reader(b, inB, firstOfB);
  for (;;) {
    if (x.skipOwnClosingBracket() || y.skipOwnClosingBracket()) continue;
    if (x.isAtLineEnd && y.isAtLineEnd) {
      if (!x.isInOwnBracket && !y.isInOwnBracket) return [x.lineCount, y.lineCount];
      if (!(x.isInOwnBracket ? x : y).nextLine()) return undefined;
    } else if (x.isAtLineEnd || y.isAtLineEnd) {
      if (!(x.isAtLineEnd ? x : y).nextLine()) return undefined;
    } else if (x.char === y.char) {
      x.advance();
      y.advance();
    } else if (!x.skipLayout(y) && !y.skipLayout(x)) return undefined;
  }
}
