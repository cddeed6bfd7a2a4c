import assert from "node:assert/strict";
import { literal, quoted, sessionTooltip } from "../../../src/extension/rows/tooltips";
import { oneLine } from "../../../src/extension/rows/wording";
import { session } from "../examples";

describe("transcript text in rows and tooltips", () => {
  it("has every mark of Markdown, HTML and icons escaped", () => {
    const text = "![x](https://a.test/p.png) [run](command:quit) <img src=x> $(zap) `a` *b* \\ &amp; # | ~ _";
    assert.doesNotMatch(literal(text).replace(/\\./g, ""), /[^a-z ]/);
    assert.equal(literal(text).replace(/\\(.)/g, "$1"), text);
  });

  it("stays inside its quotation", () => {
    assert.equal(quoted("one\r\n\r\n    # two\rthree"), "> one  \n> \\# two  \n> three");
  });

  it("is one line, cut between whole characters", () => {
    assert.equal(oneLine(" a\r\n\tb\u001b\u202ec "), "a b c");
    assert.equal(oneLine(`${"a".repeat(199)}😀😀`), `${"a".repeat(199)}…`);
  });
});

describe("a session's tooltip", () => {
  it("gives folder, repository, model, duration and tokens", () => {
    const known = { cwd: "/shop", repository: "acme/shop", models: ["opus"], durationMs: 90_000 };
    const tooltip = sessionTooltip(session({ ...known, tokens: { input: 1200, output: 0 } })).replace(/[\\*]/g, "");
    const lines = tooltip.split(/ *\n+/);
    const expected = [
      "Folder: /shop",
      "Repository: acme/shop",
      "Agent: Claude Code",
      "Model: opus",
      "Duration: 1m 30s",
      "Tokens: 1.2k in · 0 out",
    ];
    assert.deepEqual(
      expected.filter((line) => !lines.includes(line)),
      [],
    );
  });

  it("leaves out what is unknown", () => {
    assert.doesNotMatch(sessionTooltip(session({ tokens: {} })), /Folder|Repository|Branch|Model|Duration|Tokens/);
  });
});
