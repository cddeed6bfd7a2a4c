import assert from "node:assert/strict";
import { countLines, hunksOf } from "../../src/model/changes";

describe("a change's lines", () => {
  const numbered = (word) => Array.from({ length: 1500 }, (_, i) => `${word} ${i}\n`).join("");

  for (const [name, change, added, removed] of [
    ["a new file", { kind: "create", after: "a\nb\n" }, 2, 0],
    ["an empty new file", { kind: "create", after: "" }, 0, 0],
    ["a deleted file", { kind: "delete", before: "a\nb" }, 0, 2],
    ["a replacement with context", { replacements: [{ oldText: "a\nb\nc", newText: "a\nx\ny\nc" }] }, 2, 1],
    ["lines that begin like diff marks", { before: "-a\n+b\n", after: "-a\n+b\n-c\n" }, 1, 0],
    ["other line ends alone", { before: "a\r\nb\r\n", after: "a\nb" }, 0, 0],
    ["the agent's own hunks, before all else", { after: "a\nb\n", hunks: [{ lines: [" a", "-x"] }] }, 0, 1],
    ["a rewrite too large to diff", { before: numbered("old"), after: numbered("new") }, 1500, 1500],
  ] as const) {
    it(`are counted for ${name}`, () => {
      assert.deepEqual(countLines(hunksOf({ kind: "update", ...(change as object) })), { added, removed });
    });
  }

  it("have numbers only where the whole file is known", () => {
    const lines = ["-a", "+b"];
    assert.deepEqual(hunksOf({ kind: "update", before: "a", after: "b" }), [{ oldStart: 1, newStart: 1, lines }]);
    assert.deepEqual(hunksOf({ kind: "update", replacements: [{ oldText: "a", newText: "b" }] }), [{ lines }]);
  });
});
