// Splits a short script into statements of tokens. Python, JavaScript, Ruby and Perl are enough alike for what is asked
// of them here: which text is a string, and which statements run whatever happens.
import type { Text } from "../words";

export type Language = "python" | "node" | "ruby" | "perl";

/** A name or a mark is itself. A string, a number or a pattern is an object, with its text if the script alone tells it. */
export type Token = string | { text: Text; count?: number };

export interface Statement {
  tokens: Token[];
  /** It is in a branch, a loop or a function, or has one. */
  isConditional: boolean;
}

const quoted = (quote: string, lineBreaks = "") => String.raw`${quote}(?:\\[^]|[^\\${lineBreaks}])*?${quote}`;
const PATTERN = String.raw`(?<=[(,=~] ?)/(?:\\.|[^\\/\n])+/[a-z]*`;
const lexer = (comment: string, strings: string[], pattern = "(?!)") =>
  new RegExp(
    String.raw`(${comment}|\\\n|[ \t\r]+)|(${strings.join("|")})|(${pattern})|[\w$@]+|=>|[-+*/|&=!<>]=+|&&|\|\||[^]`,
    "y",
  );

const LEXERS: Record<Language, RegExp> = {
  python: lexer("#.*", [
    `[rRbBfFuU]{0,2}(?:${[quoted('"""'), quoted("'''"), quoted('"', "\\n"), quoted("'", "\\n")].join("|")})`,
  ]),
  node: lexer(String.raw`//.*|/\*[^]*?(?:\*/|$)`, [quoted('"', "\\n"), quoted("'", "\\n"), quoted("`")], PATTERN),
  ruby: lexer("#.*", [quoted('"'), quoted("'")], PATTERN),
  perl: lexer("#.*", [quoted('"'), quoted("'")], PATTERN),
};

const ESCAPES = new Map(Object.entries({ n: "\n", t: "\t", r: "\r", "\n": "", "\\": "\\", "'": "'", '"': '"' }));
const INTERPOLATION = { python: /[{}]/, node: /\$\{/, ruby: /#[{$@]/, perl: /[$@]/ };

function textOf(literal: string, language: Language): Text {
  const [, prefix = "", quote = ""] =
    (language === "python" ? /^(\w*)("""(?=[^]{3})|'''(?=[^]{3})|.)/ : /^()(.)/).exec(literal) ?? [];
  const body = literal.slice(prefix.length + quote.length, -quote.length);
  const isScripting = language === "ruby" || language === "perl";
  if (isScripting && quote === "'") return body.replace(/\\([\\'])/g, "$1");
  const interpolates = isScripting || quote === "`" || /f/i.test(prefix);
  if (interpolates && INTERPOLATION[language].test(body)) return undefined;
  if (/r/i.test(prefix)) return body;
  const parts = body.split(/\\(u[\da-fA-F]{4}|[^])/).map((part, at) => {
    if (at % 2 === 0) return part;
    if (part.length > 1) return String.fromCharCode(parseInt(part.slice(1), 16));
    // What other escaped letters and digits mean differs by language.
    return ESCAPES.get(part) ?? (/\w/.test(part) ? undefined : language === "python" ? `\\${part}` : part);
  });
  return parts.includes(undefined) ? undefined : parts.join("");
}

const BRANCHES = new Set(
  "if elif elsif else unless for foreach while until do def function lambda class except catch rescue case => && || and ?".split(
    " ",
  ),
);
/** The block of one of these runs once. */
const RUNS_ITS_BLOCK = new Set<Token | undefined>(["with", "try", "finally"]);
const OPENERS = new Set<Token>(["(", "[", "{"]);
const CLOSERS = new Set<Token>([")", "]", "}"]);

/** Nothing if a string or a bracket is left open. What stands in braces is a part of the statement around them. */
export function statementsOf(script: string, language: Language): Statement[] {
  const next = new RegExp(LEXERS[language]);
  const statements: Statement[] = [];
  let tokens: Token[] = [];
  let depth = 0;
  let indent = 0;
  /** The indentation of the statement whose block is conditional. */
  let branchIndent = Infinity;
  const end = (isLineEnd: boolean) => {
    if (tokens.length === 0) return;
    const branches = tokens.some((token) => typeof token === "string" && BRANCHES.has(token));
    statements.push({ tokens, isConditional: branches || indent > branchIndent });
    if (branches) branchIndent = Math.min(branchIndent, indent);
    // What follows on the same line belongs to the block.
    if (!isLineEnd && (language === "python" || language === "ruby")) indent++;
    tokens = [];
  };
  for (let match = next.exec(script); match; match = next.exec(script)) {
    const [token, space, string, pattern] = match;
    const startsLine = match.index === 0 || script[match.index - 1] === "\n";
    if (startsLine && tokens.length === 0) indent = space?.trim() === "" ? space.length : 0;
    if (space !== undefined) continue;
    if (token === "\n" || (token === ";" && depth === 0)) {
      const goesOn =
        token === "\n" &&
        language === "node" &&
        (tokens.at(-1) === "+" ||
          tokens.at(-1) === "=" ||
          /^\s{0,80}[.+]/.test(script.slice(next.lastIndex, next.lastIndex + 81)));
      if (depth === 0 && !goesOn) end(token === "\n");
      continue;
    }
    if (token === ":" && depth === 0 && RUNS_ITS_BLOCK.has(tokens[0])) {
      end(false);
      continue;
    }
    if (/^['"`]$/.test(token)) return [];
    if (tokens.length === 0 && indent <= branchIndent) branchIndent = Infinity;
    if (OPENERS.has(token)) depth++;
    else if (CLOSERS.has(token)) depth--;
    if (string !== undefined) tokens.push({ text: textOf(string, language) });
    else if (/^\d+$/.test(token)) tokens.push({ text: undefined, count: Number(token) });
    else tokens.push(pattern === undefined ? token : { text: undefined });
  }
  end(true);
  return depth === 0 ? statements : [];
}

/** Splits at each `mark` that stands in no bracket. */
export function splitAt(tokens: readonly Token[], mark: string): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (OPENERS.has(token)) depth++;
    else if (CLOSERS.has(token)) depth--;
    if (depth === 0 && token === mark) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}
