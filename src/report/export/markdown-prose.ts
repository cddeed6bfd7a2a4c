// A message's own Markdown, parsed and written anew in a plain form on which renderers agree.
import markdownIt, { type Token } from "markdown-it";
import { terminalText } from "../terminal-text";
import { codeBlock, codeSpan, escapeInline, quoted } from "./markdown-text";

/** Without these rules, tags, links and images are text, and are escaped like any other. */
const parser = markdownIt({ html: false }).disable(["link", "image", "autolink", "reference", "entity"]);

/** The parser drops what is nested 100 deep. */
const DEEPEST = 90;
const BARE_ADDRESS = /:\/\/|www\./i;
const ALIGNMENTS: Record<string, string> = {
  "text-align:left": ":--",
  "text-align:center": ":-:",
  "text-align:right": "--:",
};

interface Block {
  token: Token;
  children: Block[];
}

function treeOf(tokens: readonly Token[]): Block[] {
  const top: Block[] = [];
  const open = [top];
  for (const token of tokens) {
    const block: Block = { token, children: [] };
    if (token.nesting === -1) open.pop();
    else open.at(-1)?.push(block);
    if (token.nesting === 1) open.push(block.children);
  }
  return top;
}

/** Keeps the start of a line from opening a heading, quotation, list, rule or table. */
const escapeStart = (line: string) => line.replace(/^[#>+=:-]/, "\\$&").replace(/^(\d+)([.)])(?=\s|$)/, "$1\\$2");

function code(text: string, isInCell: boolean): string {
  if (!isInCell) return codeSpan(text);
  // Renderers differ on whether a bar after two backslashes ends the cell.
  return text.includes("\\|") ? escapeInline(text) : codeSpan(text).replaceAll("|", "\\|");
}

function inline(block: Block | undefined, isInCell = false): string {
  let markdown = "";
  /** What was written since the last white space. */
  let word = "";
  for (const { type, content, markup } of block?.token.children ?? []) {
    const beginsLine = markdown === "" || markdown.endsWith("\n");
    let piece = markup;
    if (type === "text") piece = beginsLine ? escapeStart(escapeInline(content)) : escapeInline(content);
    else if (type === "softbreak") piece = "\n";
    else if (type === "hardbreak") piece = "  \n";
    // An address would swallow the backtick that touches it, and the code would become markup.
    else if (type === "code_inline") piece = (BARE_ADDRESS.test(word) ? " " : "") + code(content, isInCell);
    markdown += piece;
    word = type === "code_inline" ? "`" : ((word + piece).split(/[ \n]/).at(-1) ?? "");
  }
  return markdown;
}

function list({ token, children: items }: Block): string {
  const paragraphs = items.flatMap(({ children }) => children).filter((block) => block.token.type === "paragraph_open");
  const separator = paragraphs.every((block) => block.token.hidden) ? "\n" : "\n\n";
  const first = Number(token.attrGet("start") ?? 1);
  const written = items.map(({ children }, i) => {
    const marker = `${token.type === "ordered_list_open" ? first + i : ""}${token.markup} `;
    return marker + blocks(children, separator).replace(/\n(?=.)/g, `\n${" ".repeat(marker.length)}`);
  });
  return written.join(separator);
}

function table({ children: sections }: Block): string {
  const [head = [], ...body] = sections.flatMap(({ children: rows }) => rows.map(({ children: cells }) => cells));
  const texts = (cells: Block[]) => cells.map(({ children }) => inline(children[0], true));
  const rule = head.map(({ token }) => ALIGNMENTS[String(token.attrGet("style"))] ?? "---");
  return [texts(head), rule, ...body.map(texts)].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function write(block: Block): string {
  const { token, children } = block;
  switch (token.type) {
    case "heading_open":
      return `${"#".repeat(Number(token.tag[1]))} ${inline(children[0]).replace(/ *\n/g, " ")}`;
    case "fence":
    case "code_block":
      return codeBlock(token.content, /^[\w+#-]{0,20}/.exec(token.info.trim())?.[0]);
    case "blockquote_open":
      return quoted(blocks(children));
    case "bullet_list_open":
    case "ordered_list_open":
      return list(block);
    case "table_open":
      return table(block);
    case "hr":
      return "___";
    default:
      return inline(children[0]);
  }
}

const blocks = (all: readonly Block[], separator = "\n\n"): string => all.map(write).join(separator);

/** Agents seldom escape a bar in a table's code, which would split its cell and push the last one out. */
function withWholeCells(text: string): string {
  const lines = text.split("\n");
  for (const { type, map } of parser.parse(text, {})) {
    if (type !== "tr_open" || !map) continue;
    lines[map[0]] = lines[map[0]]?.replace(/`[^`]+`/g, (span) => span.replace(/(?<!\\)\|/g, "\\|")) ?? "";
  }
  return lines.join("\n");
}

/** Keeps emphasis, lists, tables and code. Tags, links and images show as they were typed. */
export function prose(untrusted: string): string {
  const text = terminalText(untrusted);
  const tokens = parser.parse(withWholeCells(text), {});
  return tokens.some(({ level }) => level > DEEPEST) ? codeBlock(text) : blocks(treeOf(tokens));
}
