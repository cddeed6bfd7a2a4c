// The text that words and here-documents stand for, where the script alone tells.
import type { CommandArgument, HereDoc, WordPart } from "unbash";

/** Undefined where only the running shell knows. */
export type Text = string | undefined;

function isLiteral(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isLiteral);
  return part.type === "Literal" || part.type === "SingleQuoted" || part.type === "AnsiCQuoted";
}

/** By name. One that was set to something unknown is there, and undefined. */
export type Variables = ReadonlyMap<string, Text>;

/** `a=$a$a` doubles a value each time. */
const LONGEST_VALUE = 4096;

function joined(texts: readonly Text[]): Text {
  const text = texts.includes(undefined) ? undefined : texts.join("");
  return text !== undefined && text.length <= LONGEST_VALUE ? text : undefined;
}

function expanded(part: WordPart, variables: Variables | undefined, isQuoted = false): Text {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
      return joined(part.parts.map((inner) => expanded(inner, variables, true)));
    default: {
      const name = /^\$(?:(\w+)|\{(\w+)\}|\(pwd\))$/.exec(part.text);
      const value = name ? variables?.get(name[1] ?? name[2] ?? "PWD") : undefined;
      // Outside quotes, the shell goes on to split it into words and to match files.
      return isQuoted || /^[^\s*?[]+$/.test(value ?? "") ? value : undefined;
    }
  }
}

export function literal(word: CommandArgument | undefined, variables?: Variables): Text {
  if (word?.type !== "Word") return undefined;
  const { parts = [] } = word;
  const text = parts.every(isLiteral) ? word.value : joined(parts.map((part) => expanded(part, variables)));
  if (!word.text.startsWith("~")) return text;
  return /^~(?:\/|$)/.test(word.text) ? joined([variables?.get("HOME"), text?.slice(1)]) : undefined;
}

const QUOTED_HERE_TEXT = /^"\$\(cat <<(['"])(\w+)\1\n([^]*)\n\2\n\s*\)"$/;

/** Also reads `"$(cat <<'EOF' … EOF)"`, which is how agents pass a message of several lines. */
export const literalOrMessage = (word: CommandArgument): Text =>
  literal(word) ?? (word.type === "Word" ? QUOTED_HERE_TEXT.exec(word.text)?.[3] : undefined);

const SPLIT_PARTS = new Set(["SimpleExpansion", "ParameterExpansion", "CommandExpansion"]);

/** Whether it may become options, or no word at all, so that the words around it have no certain role. */
export const isShapeless = (word: CommandArgument): boolean =>
  word.type === "Word" && (word.parts?.some((part) => SPLIT_PARTS.has(part.type) || part.text === '"$@"') ?? false);

export function hereText({ operator, delimiter, body, closing }: HereDoc): Text {
  if (!delimiter || !closing) return undefined;
  const untabbed = (text: string) => (operator === "<<-" ? text.replace(/(^|\n)\t+/g, "$1") : text);
  if (delimiter.quoted) return untabbed(body.text);
  if (body.parts?.every(isLiteral) === false) return undefined;
  return untabbed(body.text.replace(/\\(?:([$`\\])|\n)/g, "$1"));
}
