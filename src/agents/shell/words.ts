// The text that words and here-documents stand for, where that needs no expansion.
import type { CommandArgument, HereDoc, WordPart } from "unbash";

/** Undefined where only the running shell knows. */
export type Text = string | undefined;

function isLiteral(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isLiteral);
  return part.type === "Literal" || part.type === "SingleQuoted" || part.type === "AnsiCQuoted";
}

export function literal(word: CommandArgument | undefined): Text {
  if (word?.type !== "Word" || word.text.startsWith("~")) return undefined;
  return word.parts?.every(isLiteral) === false ? undefined : word.value;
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
