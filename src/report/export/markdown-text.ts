// Untrusted text in a Markdown file, whose reader may be any renderer, with HTML allowed.
import { cutMiddle } from "../../model/timeline/cut";
import { plural } from "../format";
import { terminalLine, terminalText } from "../terminal-text";

const longestRun = (text: string) => (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);

/** No line of the text can close it. */
export function codeBlock(text: string, language = ""): string {
  const code = terminalText(text).replace(/\n$/, "");
  const fence = "`".repeat(Math.max(3, longestRun(code) + 1));
  return `${fence}${language}\n${code}\n${fence}`;
}

/** A bare address swallows a backslash that touches it, so what could open a tag or a code span is an entity. */
const ENTITIES: Record<string, string> = { "<": "&lt;", "&": "&amp;", "`": "&#96;" };
const escape = (character: string) => ENTITIES[character] ?? `\\${character}`;

/** Text in which no character is markup, unless it begins a line. */
export const escapeInline = (text: string): string =>
  text.replace(/[\\`*[\]<~$|]|&(?=#?\w{1,32};)|(?<![a-z\d])_|_(?![a-z\d])/gi, escape);

/** One line that shows exactly as it is. */
export const plainLine = (text: string): string => escapeInline(terminalLine(text)).replace(/#(?!96;)/g, "\\#");

/** No run of backticks in the text can close it. */
export function codeSpan(text: string): string {
  const ticks = "`".repeat(longestRun(text) + 1);
  const padding = /^`|`$|^ .*\S.* $/.test(text) ? " " : "";
  return ticks + padding + text + padding + ticks;
}

export const quoted = (markdown: string): string =>
  markdown
    .split("\n")
    .map((line) => (line ? `> ${line}` : ">"))
    .join("\n");

/** The most characters shown: `output` of a tool's input or output and of injected context, `text` of all else. */
export const MOST_SHOWN = { output: 20_000, text: 200_000 };

/** Its beginning and its end, with a note between them. */
export function shortened(whole: string, characters: number): string {
  const { text, later = [] } = cutMiddle(whole, { characters, lines: Infinity });
  const note = (gap: number) => `… ${plural(gap, "character")} left out. An export as JSON has all of it. …`;
  return [text, ...later.flatMap((part) => [note(part.gap), part.text])].join("\n\n");
}
