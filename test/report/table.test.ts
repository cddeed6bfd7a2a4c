import fc from "fast-check";
import assert from "node:assert/strict";
import stringWidth from "string-width";
import { fitLine, formatFields, formatTable, type Column } from "../../src/report/terminal/table";

const COLUMNS: Column<string[]>[] = [
  { heading: "Title", cell: (row) => row[0], cut: "end" },
  { heading: "N", cell: (row) => row[1], align: "right" },
  { heading: "Branch", cell: (row) => row[2], optional: true },
];

describe("text tables", () => {
  it("aligns wide characters, and leaves out a column with nothing in it", () => {
    assert.equal(
      formatTable(
        [
          ["日本語", "1"],
          ["e\u0301👍", "22"],
        ],
        COLUMNS,
      ),
      "TITLE    N\n日本語   1\ne\u0301👍     22",
    );
  });

  it("drops an optional column before it cuts another short", () => {
    const rows = [["a".repeat(40), "1", "main"]];
    assert.equal(formatTable(rows, COLUMNS, 45).split("\n")[1], `${"a".repeat(33)}…  1  main`);
    assert.equal(formatTable(rows, COLUMNS, 20).split("\n")[1], `${"a".repeat(16)}…  1`);
  });

  it("cuts between whole characters, at either end", () => {
    assert.equal(fitLine("👨‍👩‍👧👨‍👩‍👧👨‍👩‍👧", 4), "👨‍👩‍👧…");
    assert.equal(fitLine("src/deep/日本.ts", 7, "start"), "…本.ts");
  });

  it("keeps any text within the width, one line a row", () => {
    const text = fc.oneof(fc.string({ unit: "grapheme", maxLength: 60, size: "max" }), fc.string({ unit: "binary" }));
    const property = fc.property(
      fc.array(text, { minLength: 1 }),
      fc.integer({ min: 12, max: 80 }),
      (titles, width) => {
        const lines = formatTable(
          titles.map((title) => [title, "1", "main"]),
          COLUMNS,
          width,
        ).split("\n");
        assert.equal(lines.length, titles.length + 1);
        for (const line of lines) assert.ok(stringWidth(line) <= width, line);
      },
    );
    fc.assert(property, { seed: 2 });
  });

  it("leaves unknown fields out", () => {
    assert.equal(
      formatFields([
        ["Id", "a\nb"],
        ["Repository", undefined],
        ["Agent", "x"],
      ]),
      "Id     a b\nAgent  x",
    );
  });
});
