import assert from "node:assert/strict";
import MarkdownIt from "markdown-it";
import { hoverText, LINKED_COMMANDS, blamedLineAt } from "../../../src/extension/blame/blame-text";
import { afterChange } from "../../../src/extension/blame/line-ranges";
import { depthOf, marginCells } from "../../../src/extension/blame/margin";
import { selectionAuthors } from "../../../src/extension/blame/selection-authors";
import { hoursAgo, NOW } from "../examples";
import { blameOf, change, spans } from "./examples";

describe("what the editor shows of a blame", () => {
  it("keeps transcript text as text in the hover, and any path whole in its links", () => {
    const text = "[x](command:evil) ![i](https://example.com/i) <img src=x> https://example.com\n# h";
    const recordedPath = 'C:\\a (1))\\100%20 "b".ts';
    const blamed = blamedLineAt(blameOf([1, 1, "s1", { prompt: text, approves: text, model: text, recordedPath }]), 1);
    blamed.session.title = text;
    const story = { ask: text, explanation: text, diff: [" ```", " ````", `+${text}`], omitted: 0 };
    const html = new MarkdownIt({ html: true }).render(
      hoverText(blamed, { uri: "file:///a (1).js", line: 1 }, NOW, story),
    );
    const links = [...html.matchAll(/<a href="(.*?)"/g)].map(([, href]) => new URL(href));
    assert.deepEqual(
      links.map(({ pathname }) => pathname),
      LINKED_COMMANDS,
    );
    assert.doesNotMatch(html, /<img|<h1/);
    assert.equal(JSON.parse(decodeURIComponent(decodeURIComponent(links[2].search.slice(1))))[0].path, recordedPath);
  });

  it("offers no Resume for a session that has none", () => {
    const blamed = blamedLineAt(blameOf([1, 1]), 1);
    blamed.session.isEditorOnly = true;
    assert.doesNotMatch(hoverText(blamed, { uri: "file:///a.js", line: 1 }, NOW), /Resume/);
  });

  it("names a session once for each run of lines, and grades the days", () => {
    const blame = blameOf([1, 2], [3, 3], [5, 5, "s2", { timestamp: hoursAgo(100) }]);
    assert.deepEqual(
      marginCells(blame, 1, 5, NOW).map(({ text, age }) => `${text.trim()}|${age ?? ""}`),
      ["3h ago     Title s1|1", "Claude Code|1", "|1", "|", "4d ago     Title s2|5"],
    );
  });

  it("names a run again at the top of the view", () => {
    assert.deepEqual(
      marginCells(blameOf([1, 5]), 1, 5, NOW, 4).map(({ text }) => text.trim()),
      ["3h ago     Title s1", "Claude Code", "", "3h ago     Title s1", "Claude Code"],
    );
  });

  it("counts the lines that sticky scroll may keep above a line", () => {
    const lines = ["a {", "  b {", "    c", "", "  }", "  d", "}"];
    assert.deepEqual(
      lines.map((_, line) => depthOf((at) => lines[at], line)),
      [0, 1, 2, 2, 1, 1, 0],
    );
  });

  it("counts each selected line once, and not the one before which a selection ends", () => {
    const selections = [change([1, 5], [6, 0]), change([0, 0], [1, 2])].map(({ range }) => range);
    const { items, summary } = selectionAuthors(blameOf([1, 1], [3, 3, "s2"], [4, 9, "s2"]), selections, NOW);
    assert.equal(summary, "Sessions wrote 5 of 6 selected lines");
    assert.deepEqual(
      items.map(({ lines, range }) => `${lines} ${range.eventId}`),
      ["4 e4", "1 e1"],
    );
  });

  for (const [what, typed, expected] of [
    ["typing on a line", change([2, 4], [2, 4], "x"), "2,2 4,4"],
    ["a new line after one", change([2, 9], [2, 9], "\r\n  "), "2,3 5,5"],
    ["lines pasted above", change([1, 0], [1, 0], "a\nb\n"), "4,6"],
    ["a deleted line", change([2, 0], [3, 0]), "2,2 3,3"],
    ["joined lines", change([1, 9], [2, 0]), "3,3"],
    ["typing below", change([4, 0], [4, 0], "x"), "2,4"],
  ]) {
    it(`follows ${what}`, () => {
      assert.equal(spans({ ranges: afterChange(blameOf([2, 4]).ranges, typed) }).join(" "), expected);
    });
  }
});
