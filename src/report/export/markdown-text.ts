// Untrusted text in a Markdown file, whose reader may be any renderer, with HTML allowed.
import { plural } from "../format";
import { terminalLine, terminalText } from "../terminal-text";

const longestRun = (text: string) => (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);

/** No line of the text can close it. */
export function codeBlock(text: string, language = ""): string {
  const code = terminalText(text).replace(/\n$/, "");
  const fence = "`".repeat(Math.max(3, longestRun(code) + 1));
  return `${fence}${language}\n${code}\n${fence}`;
}

const ENTITIES: Record<string, string> = { "<": "&lt;", "&": "&amp;" };
const escape = (character: string) => ENTITIES[character] ?? `\\${character}`;

/** One line that shows exactly as it is. */
export const plainLine = (text: string): string =>
  terminalLine(text).replace(/[\\`*[\]<~$#|]|&(?=#?\w{1,32};)|(?<![a-z\d])_|_(?![a-z\d])/gi, escape);

/**
 * A code span that every renderer takes for one, or a character that could begin a tag, link, image, formula or other
 * code. A table would split a span at "|", and a bare address would swallow a backtick that touches it.
 */
const SPAN_OR_MARKUP = /(?<=(?:^|\s)[(*_"]{0,3})(`[^`|]{1,500}`)(?!`)|[\\`[\]<~$]|&(?=#?\w{1,32};)/g;
const FENCE = /^(\s*)(`{3,}|~{3,}) ?([\w+#-]{0,20})[^`]*$/;

/** Keeps emphasis, lists, tables and code. Tags, links and images show as they were typed. */
export function prose(text: string): string {
  const parts: string[] = [];
  let open: { indent: number; fence: string; language: string; lines: string[] } | undefined;
  const close = () => {
    if (open) parts.push("", codeBlock(open.lines.join("\n"), open.language));
    open = undefined;
  };
  for (const line of terminalText(text).trim().split("\n")) {
    const [opening, indent = "", fence = "", language = ""] = FENCE.exec(line.slice(0, 200)) ?? [];
    if (open && fence.startsWith(open.fence) && line.trim() === fence) close();
    else if (open) open.lines.push(line.slice(0, open.indent).trimStart() + line.slice(open.indent));
    else if (opening) open = { indent: indent.length, fence, language, lines: [] };
    else parts.push(line.replace(SPAN_OR_MARKUP, (markup, span?: string) => span ?? escape(markup)));
  }
  close();
  return parts.join("\n").replace(/^\n/, "");
}

export const quoted = (markdown: string): string =>
  markdown
    .split("\n")
    .map((line) => (line ? `> ${line}` : ">"))
    .join("\n");

/** The most characters shown: `output` of a tool's input or output and of injected context, `text` of all else. */
export const MOST_SHOWN = { output: 20_000, text: 200_000 };

/** Shortens a text to its beginning and its end, since a command says how it went at the end. */
export function cutMiddle(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = text.slice(0, most * 0.75);
  const tail = text.slice(-most * 0.25);
  const note = `${plural(text.length - most, "character")} left out. An export as JSON has all of it.`;
  return `${head}\n\n… ${note} …\n\n${tail}`;
}
