import assert from "node:assert/strict";
import fc from "fast-check";
import markdownIt from "markdown-it";
import { codeBlock, plainLine, prose, quoted } from "../../../src/report/export/markdown-text";

const parser = markdownIt({ html: true, linkify: true });
parser.validateLink = () => true;

const PIECES = [
  ...["`", "``", "```", "~~~", "\n", "\r", "\n\n", " ", "    ", "\t", "\\", "|", "|-|-|", "- ", "> ", "# ", "*", "a"],
  ...["<b>", "<style>", "<!--", "![a](b)", "[a](javascript:b)", "[a]: command:b", "[a]", "<javascript:b>", "\x1b[0m"],
  ...[" `<b>` ", " `![a](b)`", "http://example.com/", "(", "&lt;", "\n```\n"],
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

  it("shows a line exactly", () => {
    assert.equal(
      parser.renderInline(plainLine("__init__.py *a* <b> &lt; a_b")),
      "__init__.py *a* &lt;b&gt; &amp;lt; a_b",
    );
  });
});
