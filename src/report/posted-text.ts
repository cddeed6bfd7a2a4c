// Untrusted text in Markdown that is made to be posted, as in a pull request.
import { codeSpan, plainLine } from "./export/markdown-text";
import { terminalLine } from "./terminal-text";

/** A word joiner keeps a pull request from making a mention, a reference or a link of the text. "&#96;" is a backtick. */
export const inert = (text: string) =>
  plainLine(text).replace(/@|(?<!&)#|#(?!96;)|:(?=\/\/)|\bwww(?=\.)|\bGH(?=-\d)/gi, "$&&#8288;");
export const code = (text: string) => codeSpan(terminalLine(text));
/** What the person set in backticks stays code, of which a pull request makes no mention or link either. */
export const prose = (text: string) =>
  terminalLine(text)
    .split(/(?<!`)`([^`]+)`(?!`)/)
    .map((part, at) => (at % 2 === 1 ? codeSpan(part) : inert(part)))
    .join("");
