import hljs from "highlight.js/lib/common";
import { baseName } from "../../model/paths";

/** Some grammars take time that grows with the square of a line's length. */
const LONGEST_LINE = 1000;
const MOST_CHARACTERS = 40_000;

/** highlight.js knows most extensions as names of languages. */
export const languageOf = (path: string): string => baseName(path).split(".").at(-1) ?? "";

/** HTML in which all of the code is escaped; undefined where it is better left plain. */
export function highlighted(code: string, language: string | undefined): string | undefined {
  if (!language || code.length > MOST_CHARACTERS || !hljs.getLanguage(language)?.name) return undefined;
  if (code.split("\n").some((line) => line.length > LONGEST_LINE)) return undefined;
  return hljs.highlight(code, { language, ignoreIllegals: true }).value;
}

/** Highlights the lines as one text, so that a comment or a string may span them. */
export function highlightedLines(lines: readonly string[], language: string): string[] | undefined {
  const open: string[] = [];
  return highlighted(lines.join("\n"), language)
    ?.split("\n")
    .map((line) => {
      const reopened = open.join("");
      for (const [tag] of line.matchAll(/<[^>]+>/g)) {
        if (tag === "</span>") open.pop();
        else open.push(tag);
      }
      return reopened + line + "</span>".repeat(open.length);
    });
}
