import type { SessionEvent } from "../events";
import { withoutLineNumbers } from "../line-numbers";
import { withoutEscapes } from "../text";
import { innerWords, spaced } from "./words";

/** An output that is longer than this is searched only at its start and its end. */
const MOST_SEARCHED_CHARACTERS = 200_000;

function collectStrings(value: unknown, strings: string[]): void {
  if (typeof value === "string") strings.push(value);
  else if (typeof value === "object" && value !== null) {
    for (const inner of Object.values(value)) collectStrings(inner, strings);
  }
}

/** Without colours, whose codes would join the word after them. */
function bounded(text: string): string {
  const half = MOST_SEARCHED_CHARACTERS / 2;
  return withoutEscapes(text.length > MOST_SEARCHED_CHARACTERS ? `${text.slice(0, half)}\n${text.slice(-half)}` : text);
}

/** The texts in a call's input, without the names of its fields. */
export function inputStrings(input: unknown): string[] {
  const strings: string[] = [];
  collectStrings(input, strings);
  return strings;
}

/** What was said, or a call's input. Injected context is the same in many sessions, so it has none. */
function ownText(event: SessionEvent): string {
  if (event.kind === "context" || event.kind === "interruption") return "";
  if (event.kind !== "tool") return bounded(event.text);
  return inputStrings(event.input).map(bounded).join("\n");
}

function outputText(event: SessionEvent): string {
  // A successful edit's output only repeats its input.
  if (event.kind !== "tool" || !event.output || (event.toolKind === "edit" && event.outcome === "ok")) return "";
  return bounded(withoutLineNumbers(event));
}

const onLines = (first: string, second: string) => (first && second ? `${first}\n${second}` : first + second);

/** The text by which search finds an event. */
export const searchableText = (event: SessionEvent): string => onLines(ownText(event), outputText(event));

/** Identifiers are taken apart only in what was said or done: in tool output too, the index would be much larger. */
export function indexedWords(event: SessionEvent): string {
  const text = ownText(event);
  return onLines(spaced(text), spaced(outputText(event))) + (event.kind === "thinking" ? "" : innerWords(text));
}
