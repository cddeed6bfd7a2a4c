// Markdown from a transcript: its HTML stays text, its images are not fetched, and it links only to the web.
import markdownIt from "markdown-it";
import { highlighted } from "./highlight";

const WEB_ADDRESS = /^(?:https?:\/\/|mailto:)/i;
/** "src/a.ts", "a.ts:12", "/src/a.ts#L12-L20"; never a path on another host. */
const FILE_AT_LINE = /^(?![\\/]{2})((?:[a-z]:)?[^\s:#*?"<>|(){}=]+\.[a-z]\w{0,9})(?:(?::|#L)(\d+)[-–:\dLC]*)?$/i;
const LONGEST_PATH = 400;

function create(linksFiles: boolean) {
  const parser = markdownIt({ html: false, linkify: true, breaks: true });
  // Only text with a scheme is a link. Otherwise "main.py" would be an address in Paraguay.
  parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
  const { escapeHtml } = parser.utils;
  const { rules } = parser.renderer;

  function fileButton(text: string, needsEvidence: boolean): string | undefined {
    const [, path, line] = (linksFiles && text.length < LONGEST_PATH && FILE_AT_LINE.exec(text)) || [];
    if (!path || (needsEvidence && !line && !/[\\/]/.test(path))) return undefined;
    return `<button type="button" class="link" data-path="${escapeHtml(path)}" data-line="${line ?? ""}">`;
  }

  let linkEnd = "";
  rules.link_open = (tokens, at) => {
    const address = String(tokens[at]?.attrGet("href") ?? "");
    if (WEB_ADDRESS.test(address)) {
      linkEnd = "</a>";
      return `<a href="${escapeHtml(address)}" title="${escapeHtml(address)}" rel="noreferrer">`;
    }
    const button = fileButton(parser.normalizeLinkText(address), false);
    linkEnd = button ? "</button>" : "</span>";
    return button ?? `<span title="${escapeHtml(address)}">`;
  };
  rules.link_close = () => {
    const end = linkEnd;
    linkEnd = "";
    return end;
  };
  rules.code_inline = (tokens, at) => {
    const text = tokens[at]?.content ?? "";
    const code = `<code>${escapeHtml(text)}</code>`;
    const button = !linkEnd && fileButton(text, true);
    return button ? `${button}${code}</button>` : code;
  };
  rules.image = (tokens, at) => escapeHtml(`![${tokens[at]?.content ?? ""}](${String(tokens[at]?.attrGet("src"))})`);
  rules.fence = rules.code_block = (tokens, at) => {
    const { content = "", info = "" } = tokens[at] ?? {};
    return `<pre><code>${highlighted(content, info.trim().split(/\s/)[0]) ?? escapeHtml(content)}</code></pre>`;
  };
  // The page has its own first two levels of headings, and its policy allows no style attribute.
  parser.core.ruler.push("fit_page", ({ tokens }) => {
    for (const token of tokens) {
      if (token.type.startsWith("heading_")) token.tag = `h${Math.min(6, Number(token.tag[1]) + 2)}`;
      const alignment = token.attrGet("style");
      if (alignment) token.attrs = [["class", String(alignment).replace("text-align:", "")]];
    }
  });
  return parser;
}

const plain = create(false);
const withFiles = create(true);

/** With `linksFiles`, a path becomes a button with `data-path` and `data-line`. */
export const markdownHtml = (text: string, linksFiles: boolean): string =>
  (linksFiles ? withFiles : plain).render(text);

/** The text that `markdownHtml`'s result shows. Backslashes are doubled, or they would be taken for escapes. */
export const textOfHtml = (html: string): string =>
  plain.utils.unescapeAll(html.replace(/<[^>]*>/g, "").replaceAll("\\", "\\\\"));
