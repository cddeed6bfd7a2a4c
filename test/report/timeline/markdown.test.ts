import assert from "node:assert/strict";
import { highlightedLines } from "../../../src/report/timeline/highlight";
import { markdownHtml } from "../../../src/report/timeline/markdown";

const tagsOf = (html) => [...new Set(html.match(/(?<=<)\w+/g))];

describe("a transcript's Markdown", () => {
  it("keeps HTML, images and links that are not to the web from taking effect", () => {
    const texts = [
      "<script>1</script> <style> <img src=x onerror=1>",
      "![x](https://example.com/x.png) ![y](data:image/png;base64,AAAA)",
      "[a](javascript:1) [b](command:workbench.action.quit) [c](vscode://x) <command:x> [d](//example.com)",
      '[e](<command:a" onclick="1>)',
    ];
    for (const text of texts) {
      const html = markdownHtml(text, true);
      assert.deepEqual(
        tagsOf(html).filter((tag) => tag !== "span"),
        ["p"],
      );
      assert.doesNotMatch(html, /<[^>]*" on\w+=/);
    }
    assert.deepEqual(tagsOf(markdownHtml('```"><b>\n<i>\n```', true)), ["pre", "code"]);
  });

  it("links to the web, and to files only where there is an editor", () => {
    assert.match(markdownHtml("See https://example.com/a", false), /<a href="https:\/\/example.com\/a"/);
    const text = "`src/a.ts:12`, [b](b.go#L3-L9), `user.name` and main.py";
    const files = [...markdownHtml(text, true).matchAll(/data-path="(.*?)" data-line="(.*?)"/g)];
    assert.deepEqual(
      files.map((match) => match.slice(1)),
      [
        ["src/a.ts", "12"],
        ["b.go", "3"],
      ],
    );
    assert.deepEqual(tagsOf(markdownHtml(text, false)), ["p", "code", "span"]);
  });

  it("aligns a table without a style attribute", () => {
    assert.match(markdownHtml("| a |\n| -: |\n| 1 |", false), /<td class="right">/);
  });

  it("highlights a comment on each of its lines", () => {
    assert.deepEqual(highlightedLines(["/* <a>", "b */"], "ts"), [
      '<span class="hljs-comment">/* &lt;a&gt;</span>',
      '<span class="hljs-comment">b */</span>',
    ]);
  });
});
