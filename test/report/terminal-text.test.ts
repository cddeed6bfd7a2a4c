import assert from "node:assert/strict";
import { terminalJson, terminalLine } from "../../src/report/terminal-text";

describe("text for a terminal", () => {
  for (const [what, text, expected] of [
    ["colours", "\x1b[31mred\x1b[0m \x9b1mbold", "red bold"],
    ["a window title and a link", "\x1b]0;title\x07a\x1b]8;;https://example.com\x1b\\b", "ab"],
    ["an escape that never ends", "a\x1b]52;c;Zm9v", "a]52;c;Zm9v"],
    ["an escape nested in another", "\x1b\x1b[0m[2J", "[2J"],
    ["line breaks, backspaces and bells", "a\r\nb\tc\b\x07\0", "a b c"],
    ["a change of direction", "a\u202eb", "ab"],
    ["lone surrogates, but not pairs", "\ud83d-\ude00-😀", "\ufffd-\ufffd-😀"],
  ]) {
    it(`disarms ${what}`, () => assert.equal(terminalLine(text), expected));
  }

  it("escapes controls in JSON without changing its value", () => {
    const value = ["\x1b\x7f\x9b\ud83dé"];
    assert.equal(terminalJson(value, 0), '["\\u001b\\u007f\\u009b\\ud83dé"]');
    assert.deepEqual(JSON.parse(terminalJson(value, 0)), value);
  });
});

describe("terminalJson's output", () => {
  it("spells out the marks that reorder a line", () => {
    assert.equal(terminalJson("a\u202eb\x9b", 0), String.raw`"a\u202eb\u009b"`);
  });
});
