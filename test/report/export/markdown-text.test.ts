import assert from "node:assert/strict";
import fc from "fast-check";
import markdownIt from "markdown-it";
import { prose } from "../../../src/report/export/markdown-prose";
import { codeBlock, plainLine, quoted } from "../../../src/report/export/markdown-text";

const parser = markdownIt({ html: true, linkify: true });
parser.validateLink = () => true;

const PIECES = [
  ...["`", "``", "```", "~~~", "\n", "\r", "\n\n", " ", "    ", "\t", "\\", "|", "|-|-|", "- ", "> ", "# ", "*", "a"],
  ...["<b>", "<style>", "<!--", "![a](b)", "[a](javascript:b)", "[a]: command:b", "[a]", "<javascript:b>", "\x1b[0m"],
  ...[" `<b>` ", " `![a](b)`", "http://example.com/", "(", "&lt;", "1. ", "www.a.com/", "\\|", "\n|-|\n", "\n```\n"],
];
const markup = fc.array(fc.constantFrom(...PIECES), { maxLength: 24, size: "max" }).map((pieces) => pieces.join(""));
const isLive = ({ type, markup }) => /^html_|^image$/.test(type) || (type === "link_open" && markup !== "linkify");

describe("text in a Markdown export", () => {
  const writers = { prose: (text) => quoted(prose(text)), codeBlock, plainLine: (text) => `**a** ${plainLine(text)}` };
  for (const [name, write] of Object.entries(writers)) {
    it(`${name} makes no tag, link or image, and leaves nothing open`, () => {
      const holds = (text) => {
        const tokens = parser.parse(`${write(text)}\n\n# End`, {});
        assert.deepEqual(tokens.flatMap((token) => [token, ...(token.children ?? [])]).filter(isLive), []);
        assert.deepEqual([tokens.at(-3).type, tokens.at(-3).level], ["heading_open", 0]);
      };
      fc.assert(fc.property(markup, holds), { seed: 1, numRuns: 3000 });
    });
  }

  it("keeps emphasis, lists and code", () => {
    const text = "**Done**, with `List<T>`:\n\n- one\n\n```ts\nconst a = <b>[0];\n```";
    assert.equal(parser.render(prose(text)), parser.render(text));
  });

  for (const [what, text] of Object.entries({
    "code that holds a bar": "Use `a | b` or `x || y`.",
    "code after any character": "`read`/`write`, a=`b`, “`c`” and ``a ` b``",
    "code with a bar in a table": "| a | b |\n|:-:|--:|\n| `x \\| y` | 2 |",
    "code blocks in lists":
      "1. One\n   ```go\n   if a {\n   \tb()\n\n   }\n   ```\n2. Two\n   - In\n     ```\n     <b>\n     ```",
    "a loose list that starts late": "9. One\n\n   More\n\n10. Two",
    "a code block in a quotation": "> Said:\n> ```\n> a[0]\n> ```",
    "indented code": "Run:\n\n    a <b> [c]",
    "headings, rules and struck text": "## Plan #1\n\n---\n\n~~old~~ *new* snake_case",
    "text that only looks like markup": "\\# a\n1\\. b\n\\- c \\*d\\*",
  })) {
    it(`keeps ${what}`, () => {
      assert.equal(parser.render(quoted(prose(text))), `<blockquote>\n${parser.render(text)}</blockquote>\n`);
    });
  }

  it("keeps a table's row whole where its code holds a bar that the agent did not escape", () => {
    assert.match(parser.render(prose("| a | b |\n|-|-|\n| `x | y` | z |")), /<code>x \| y<\/code><\/td>\s*<td>z/);
  });

  it("loses no text that is nested deeper than a parser goes", () => {
    assert.match(parser.render(prose(`${"> ".repeat(200)}deep`)), /deep/);
  });

  it("shows a line exactly", () => {
    assert.equal(
      parser.renderInline(plainLine("__init__.py *a* <b> &lt; a_b")),
      "__init__.py *a* &lt;b&gt; &amp;lt; a_b",
    );
  });
});
