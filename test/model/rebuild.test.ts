import assert from "node:assert/strict";
import { applyPatch } from "diff";
import fc from "fast-check";
import { rebuild } from "../../src/model/rebuild/rebuild";
import { patchText, withControlSigns } from "../../src/report/terminal/patch";

const read = (text, path = "/a") => ({ files: [{ path, operation: "read" }], outcome: "ok", read: text, shown: true });
const write = (change, path = "/a", outcome = "ok") => ({
  files: [{ path, operation: "write", change: { kind: "update", ...change } }],
  outcome,
  shown: true,
});
const replace = (oldText, newText, more = {}) => write({ replacements: [{ oldText, newText }], ...more });
const move = (from, to) => ({
  ...write({}),
  files: [...write({ kind: "delete" }, from).files, ...write({ kind: "move", from }, to).files],
});
const textsOf = (steps, options?) =>
  rebuild(steps, options).flatMap(({ parts }) => parts.map(({ texts }) => texts && [texts.before, texts.after]));
const outline = (steps) =>
  rebuild(steps).map(({ status, from, path }) => [status, from, path].filter(Boolean).join(" "));
const patchOf = (steps) => patchText(rebuild(steps).map((file) => ({ ...file, label: file.path.slice(1) })));

describe("rebuilding files", () => {
  it("follows replacements, hunks, substitutions and appends from a complete read", () => {
    const steps = [
      read("a\nb b\nb\n"),
      replace("a", "$&"),
      write({ substitutions: [{ oldText: "b", newText: "c" }] }),
      write({ hunks: [{ lines: [" c b", "+new"] }] }),
      write({ kind: "append", after: "end" }),
    ];
    assert.deepEqual(textsOf(steps), [["a\nb b\nb\n", "$&\nc b\nnew\nc\nend"]]);
  });

  it("works back from a later sight of the file, unless that is ambiguous", () => {
    assert.deepEqual(textsOf([replace("a", "b"), replace("x", "y"), read("b\ny\n")]), [["a\nx\n", "b\ny\n"]]);
    assert.deepEqual(textsOf([replace("a", "b"), read("b\nb\n")]), [undefined]);
  });

  it("removes the newline after removed text where the agent's hunks show it", () => {
    const hunks = [{ oldStart: 1, newStart: 1, lines: [" a", "-  b", " c"] }];
    assert.deepEqual(textsOf([replace("\tb", "", { before: "a\n\tb\nc\n", hunks })]), [["a\n\tb\nc\n", "a\nc\n"]]);
  });

  it("keeps CRLF and a missing final newline", () => {
    const hunks = [{ oldStart: 2, newStart: 2, lines: [" b", "+c"] }];
    for (const edit of [replace("b", "b\nc"), write({ hunks }), write({ before: "a\nb", after: "a\nb\nc" })]) {
      assert.deepEqual(textsOf([read("a\r\nb"), edit]), [["a\r\nb", "a\r\nb\r\nc"]]);
    }
  });

  it("leaves out what a person changed between two edits", () => {
    const steps = [
      replace("a", "A", { before: "a\nb\nc\nd\ne\n" }),
      replace("e", "E", { before: "A\nb\nours\nd\ne\n" }),
    ];
    assert.deepEqual(textsOf(steps), [["a\nb\nc\nd\ne\n", "A\nb\nc\nd\nE\n"]]);
  });

  it("gives two diffs where the session edited a person's lines", () => {
    assert.deepEqual(textsOf([replace("a", "b", { before: "a\n" }), replace("mine", "c", { before: "mine\n" })]), [
      ["a\n", "b\n"],
      ["mine\n", "c\n"],
    ]);
  });

  it("gives only hunks where the last known text does not fit", () => {
    const elsewhere = { hunks: [{ oldStart: 5, newStart: 5, lines: ["-a", "+b"] }] };
    assert.deepEqual(textsOf([read("a\n"), replace("a", "b", elsewhere)]), [undefined]);
    assert.deepEqual(textsOf([read("a\na\n"), write({ hunks: [{ lines: ["-a", "+b"] }] })]), [undefined]);
    assert.deepEqual(textsOf([read("a\n"), write({}, "/a", "unknown"), replace("a", "b")]), [undefined]);
  });

  it("uses the recorded commit only where an edit bears it out", () => {
    const options = { outside: new Map([["/a", { committed: "a\nz\n" }]]) };
    assert.deepEqual(textsOf([replace("a", "b")], options), [["a\nz\n", "b\nz\n"]]);
    assert.deepEqual(textsOf([replace("q", "b")], options), [undefined]);
    assert.deepEqual(textsOf([write({ kind: "overwrite", after: "b\n" })], options), [undefined]);
  });

  it("nets out moves, deletes and edits that were taken back", () => {
    const created = (path) => write({ kind: "create", after: "a\n" }, path);
    assert.deepEqual(outline([move("/a", "/b"), move("/b", "/c")]), ["renamed /a /c"]);
    assert.deepEqual(outline([move("/a", "/b"), move("/b", "/a")]), []);
    assert.deepEqual(outline([move("/a", "/b"), write({ kind: "delete" }, "/b")]), ["deleted /a"]);
    assert.deepEqual(outline([created("/d/a"), move("/d", "/e")]), ["added /e/a"]);
    assert.deepEqual(outline([created("/d/a"), write({ kind: "delete" }, "/d")]), []);
    assert.deepEqual(outline([read("old\n"), created("/tmp"), move("/tmp", "/a")]), ["modified /a"]);
    assert.deepEqual(outline([read("a\n"), replace("a", "b"), replace("b", "a")]), []);
    assert.deepEqual(outline([write({ kind: "create", after: "a" }, "/a", "failed")]), []);
  });

  it("never adds or removes a line of the person's", () => {
    const turns = fc.array(fc.record({ byPerson: fc.boolean(), at: fc.nat(11) }), { maxLength: 12 });
    const holds = (played) => {
      const lines = Array.from({ length: 12 }, (_, i) => `line ${i}\n`);
      const [steps, edited] = [[], new Set()];
      for (const [turn, { byPerson, at }] of played.entries()) {
        const [before, old] = [lines.join(""), lines[at]];
        lines[at] = `${byPerson ? "person" : "agent"} ${turn}\n`;
        if (byPerson) continue;
        steps.push(replace(old, lines[at], { before }));
        edited.add(`-${old.trim()}`);
      }
      const shown = rebuild(steps).flatMap(({ parts }) => parts.flatMap(({ hunks }) => hunks.flatMap((h) => h.lines)));
      assert.equal(shown.length > 0, steps.length > 0);
      for (const line of shown) assert.ok(line.startsWith(" ") || line.startsWith("+agent") || edited.has(line), line);
    };
    fc.assert(fc.property(turns, holds), { seed: 4 });
  });
});

describe("the unified diff", () => {
  it("turns any text into any other", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "b", "\n", "\n", "-", "\\") });
    const holds = (before, after) => {
      fc.pre(before !== after);
      assert.equal(applyPatch(before, `${patchOf([write({ before, after })])}\n`), after);
    };
    fc.assert(fc.property(text, text, holds), { seed: 4 });
  });

  it("says what it does not know, and invents no line number", () => {
    assert.match(
      patchOf([replace("a", "b")]),
      /^# a: The whole file could not be rebuilt[^]*\n@@ line not recorded @@\n-a\n\+b$/,
    );
  });

  it("keeps escapes from the terminal, and a name on its line", () => {
    const patch = withControlSigns(patchOf([write({ kind: "create", after: "\x1b[2J\rx\ty\r\n" }, "/a\nb")]));
    assert.match(patch, /^\+\+\+ "b\/a\\012b"\n@@ -0,0 \+1,1 @@\n\+␛\[2J␍x\ty\r$/m);
  });
});
