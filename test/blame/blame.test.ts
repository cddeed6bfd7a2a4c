import assert from "node:assert/strict";
import { blameLines } from "../../src/blame/blame";
import { hunksOf } from "../../src/model/changes";
import { storedChange } from "../../src/model/indexed";

const textOf = (lines: string[]) => `${lines.join("\n")}\n`;
const line = (name: string) => `const ${name}Total = sumOfEveryOrder(${name});`;
const [A, B, C, D, E] = ["apple", "banana", "cherry", "damson", "elder"].map(line);

const update = (before: string[], after: string[], time?: number) => ({
  kind: "update",
  hunks: hunksOf({ kind: "update", before: textOf(before), after: textOf(after) }),
  time,
});
const whole = (kind: string, lines: string[], time?: number) => ({
  ...storedChange({ kind, after: textOf(lines) }),
  time,
});
const replace = (oldText: string, newText: string) =>
  storedChange({ kind: "update", replacements: [{ oldText, newText }] });
const sed = (oldText: string, newText: string) =>
  storedChange({ kind: "update", substitutions: [{ oldText, newText }] });

/** One character a line: the edit's index, or "." for none. */
const blamed = (lines: string[], edits, committedAt?) =>
  blameLines(textOf(lines), edits, committedAt)
    .map((edit) => edit ?? ".")
    .join("");

describe("blame of a transcript that Entire masked", () => {
  const masked = (edit) => ({ ...edit, isMasked: true });
  const token = (value: string) => `token: "${value}",`;

  it("tells lines that the mask makes alike by their neighbours", () => {
    const edit = masked(update([B], [B, token("REDACTED"), C]));
    assert.equal(blamed([A, token("x1"), B, token("y2"), C], [edit]), "...00");
  });

  it("leaves a masked line that was only indented to its author", () => {
    const line = `${A} // [REDACTED_EMAIL]`;
    const edits = [whole("create", [line, B]), update([line, B], [`  ${line}`, C])].map(masked);
    assert.equal(blamed([`  ${A} // ann@example.com`, C], edits), "01");
  });

  it("takes the word as it is in any other transcript", () => {
    assert.equal(blamed([A, token("x1"), B], [whole("create", [A, token("REDACTED"), B])]), "0.0");
  });
});

describe("blame", () => {
  it("gives each edit its added lines, and none of its context", () => {
    assert.equal(blamed([A, B, C, D], [update([A], [A, B, D]), update([A, B, D], [A, B, C, D])]), ".010");
  });

  it("gives a line that a person changed to nobody", () => {
    assert.equal(blamed([A, `${B} // mine`, C], [whole("create", [A, B, C])]), "0.0");
  });

  it("finds a common line that later edits left stranded", () => {
    const edits = [whole("create", [A, "return;", B]), update([A, "return;", B], [C, "return;", D])];
    assert.equal(blamed([C, "return;", D], edits), "101");
  });

  it("does not take a person's common line for an edit's", () => {
    assert.equal(blamed([A, "return;", E], [update([B, C], [B, "return;", C])]), "...");
  });

  it("follows moved lines whose old place has changed since", () => {
    const middle = ["fig", "grape", "hazel", "iris", "juniper", "kale", "lime", "mango"].map(line);
    const edits = [
      update([D, E], [D, A, B, C, E]),
      update([...middle, D, A, B, C, E], [A, B, C, ...middle, "done();"]),
    ];
    assert.equal(blamed([A, B, C, ...middle], edits), "000........");
  });

  it("finds added lines between their context, when the rest of their hunk was undone", () => {
    const edit = update([A, B, C], [A, "use(log);", B, D, E, line("fig"), line("grape"), C]);
    assert.equal(blamed([A, "use(log);", B, C], [edit]), ".0..");
    assert.equal(blamed([A, B, "use(log);", C], [edit]), "....");
  });

  it("finds a change that a patch without line numbers made in several equal places", () => {
    const hunk = { lines: [` ${A}`, `-${D}`, `+${B}`, ` ${C}`] };
    const patch = { kind: "update", hunks: [hunk, hunk] };
    assert.equal(blamed([A, B, C, E, A, B, C], [patch]), ".0...0.");
    assert.equal(blamed([A, B, C, E, A, B, C, A, B, C], [patch]), "..........");
  });

  it("is not moved by indentation, CRLF or blank lines", () => {
    const text = `\uFEFF\t${A}\r\n\r\n    ${B.replaceAll(" ", "  ")}\r\n`;
    assert.deepEqual(blameLines(text, [whole("create", [A, B])]), [0, undefined, 0]);
  });

  it("follows a formatter that wraps and joins lines", () => {
    const edits = [whole("create", [A, "send(first, second);", B, "log(", "third,", ");", C])];
    assert.equal(blamed([A, "send(", "  first,", "  second,", ");", B, "log(third);", C], edits), "00000000");
  });

  for (const [written, formatted] of [
    ["const greeting = 'it\\'s a fine morning'", 'const greeting = "it\'s a fine morning";'],
    ["const totals = orders.map(order => order.total)", "const totals = orders.map(\n(order) => order.total,\n);"],
    ["return firstCondition and secondCondition", "return (\nfirstCondition\nand secondCondition\n)"],
    ["type PaymentState = 'open' | 'paid'", 'type PaymentState =\n| "open"\n| "paid";'],
    ["Some(order) => ship_to_customer(order),", "Some(order) => {\nship_to_customer(order)\n}"],
    ["interface Customer {\nname: string\nage: number\n}", "interface Customer { name: string; age: number }"],
    ["openOrders := load(); closedOrders := none()", "openOrders := load()\nclosedOrders := none()"],
  ]) {
    it(`follows a formatter that makes ${JSON.stringify(formatted)}`, () => {
      const lines = formatted.split("\n");
      const own = "0".repeat(lines.length);
      assert.equal(blamed(lines, [whole("create", [written])]), own);
      assert.equal(blamed([A, ...lines, B], [update([A, B], [A, ...written.split("\n"), B])]), `.${own}.`);
    });
  }

  it("does not take a real change for a formatter's", () => {
    for (const [written, changed] of [
      ["const greeting = 'fine morning'", 'const greeting = "fine evening";'],
      ["echo 'the folder is $HOME'", 'echo "the folder is $HOME"'],
      ["const total = net + tax * rate;", "const total = (net + tax) * rate;"],
      ["sendToCustomer(first, second);", "sendToCustomer(\nfirst,\nsecond,\nthird,\n);"],
      ["single_element = (element,)", "single_element = (element)"],
    ]) {
      const lines = changed.split("\n");
      assert.equal(blamed([A, ...lines, B], [whole("create", [A, written, B])]), `0${".".repeat(lines.length)}0`);
    }
  });

  it("does not credit a change of quotes that was undone", () => {
    const [single, double] = ["const name = 'a long enough text';", 'const name = "a long enough text";'];
    assert.equal(blamed([A, single, B], [update([A, single, B], [A, double, B])]), "...");
  });

  it("follows a notebook's cell between one string and a list of lines", () => {
    const saved = (...sources: unknown[]) =>
      JSON.stringify({ cells: sources.map((source) => ({ source })), nbformat: 4 }, null, 1).split("\n");
    const today = saved([`${A}\n`, `${B}\n`, C]);
    const authors = (edits) => blamed(today, edits).slice(4, 7);
    assert.equal(authors([update(saved([A]), saved(`${A}\n${B}`))]), ".0.");
    assert.equal(authors([replace("", `${B}\n${C}`)]), ".00");
  });

  it("leaves a line with its author when a session removes it and puts it back", () => {
    const by = (sessionId: string, edit) => ({ ...edit, sessionId });
    const away = by("a", update([A, B, C], [A, D, C], 10_000));
    const back = update([A, D, C], [A, B, C], 30_000);
    assert.equal(blamed([A, B, C], [away, by("a", back)]), "...");
    assert.equal(blamed([A, B, C], [by("c", whole("create", [A, B, C])), away, by("a", back)]), "000");
    assert.equal(blamed([A, B, C], [away, by("b", back)]), ".1.");
    assert.equal(blamed([A, B, C], [away, by("a", back)], [20_000, 40_000, 0]), ".1.");
  });

  it("passes over a removal that was undone", () => {
    assert.equal(blamed([A, B, C, D], [update([A, D], [A, B, C, D]), update([A, B, C, D], [A, D])]), ".00.");
  });

  it("does not give an edit the older code that it copied, once the copy is gone", () => {
    const rest = Array.from({ length: 15 }, (_, i) => line(`other${i}`));
    const own = ["one", "two", "three"].map(line);
    const edits = [
      whole("create", [A, B, C, ...rest]),
      update([A, B, C, ...rest], [A, B, C, ...rest, ...own, A, B, C]),
    ];
    assert.equal(blamed([A, B, C, ...rest, ...own], edits), `${"0".repeat(18)}111`);
  });

  it("leaves lines with their author when an edit only indents or moves them", () => {
    assert.equal(
      blamed(["if (x) {", `  ${A}`, "}"], [whole("create", [A]), update([A], ["if (x) {", `  ${A}`, "}"])]),
      "101",
    );
    const rest = Array.from({ length: 9 }, (_, i) => line(`other${i}`));
    assert.equal(blamed([...rest, A], [update(rest, [A, ...rest]), update([A, ...rest], [...rest, A])]), ".........0");
  });

  it("leaves lines with their author when a whole file is written again", () => {
    assert.equal(blamed([A, B, C], [update([A], [A, B]), whole("overwrite", [A, B, C])]), ".01");
    const again = [whole("create", [A, B]), { kind: "delete", hunks: [] }, whole("create", [A, B, C])];
    assert.equal(blamed([A, B, C], again), "002");
  });

  it("gives no edit a line that was committed before it", () => {
    const edits = [whole("overwrite", [A, B, C], 50_900)];
    assert.equal(blamed([A, B, C], edits, [10_000, 50_000, undefined]), ".00");
  });

  it("gives added blank lines to their edit", () => {
    assert.equal(blamed([A, "", B, "", C], [update([A, "", C], [A, "", B, "", C])]), "..00.");
  });

  it("tells equal blocks apart by the recorded line number, and guesses none without it", () => {
    const block = [A, B, C, D, E, "}", "{"];
    const hunk = { lines: [` ${A}`, `+${B}`, ` ${C}`] };
    assert.equal(
      blamed([...block, ...block], [{ kind: "update", hunks: [{ ...hunk, newStart: 8 }] }]),
      "........0.....",
    );
    assert.equal(blamed([...block, ...block], [{ kind: "update", hunks: [hunk] }]), ".".repeat(14));
  });

  it("takes a replacement of a part of a line", () => {
    assert.equal(
      blamed([A, B], [whole("create", [A, C.replace("cherryTotal", "x")]), replace("cherry)", "banana)")]),
      "0.",
    );
    const renamed = A.replace("sumOfEveryOrder", "totalOfPaidOrders");
    assert.equal(
      blamed([renamed, B], [whole("create", [A, B]), replace("sumOfEveryOrder", "totalOfPaidOrders")]),
      "10",
    );
  });

  it("takes sed's substitution where the old line is known or the new text is unique", () => {
    const [a, b] = [A, B].map((one) => one.replace("sum", "add"));
    assert.equal(blamed([a, b, "add(1);"], [whole("create", [A, B]), sed("sum", "add")]), "11.");
    assert.equal(blamed(["retryLimit = 410", A], [sed("retryLimit = 7", "retryLimit = 410")]), "0.");
    assert.equal(blamed([A, B], [whole("create", [A, B]), sed("pearTotal", "appleTotal")]), "00");
  });

  it("takes a replacement made on many lines, or too short to tell, where the old lines are known", () => {
    const [a, b, c] = [A, B, C].map((one) => one.replace("sum", "add"));
    assert.equal(blamed([a, b, c], [whole("create", [A, B]), replace("sum", "add")]), "11.");
    assert.equal(blamed(["f(tries=5)", B], [whole("create", ["f(tries=3)", B]), replace("=3", "=5")]), "10");
  });

  it("gives a replaced line to the person who then commented it out or added to it", () => {
    assert.equal(blamed([`// ${D}`, B], [whole("create", [A, B]), replace(A, D)]), ".0");
    const [head, body] = ["def load_settings_of_the_current_project(path):", "    return read_config(path)"];
    const edits = [whole("create", [A, "pass"]), replace("pass", `${head}\n${body}`)];
    assert.equal(blamed([A, head, `${body} or {}`], edits), "01.");
  });

  it("tells a block from a person's copy by its context, and guesses none without it", () => {
    const patch = { kind: "update", hunks: [{ lines: [` ${A}`, `+${B}`, `+${C}`, ` ${D}`] }] };
    assert.equal(blamed([B, C, E, B, C], [patch]), ".....");
    assert.equal(blamed([B, C, E, A, B, C], [patch]), "....00");
  });

  it("finds a short appended line at the end only", () => {
    assert.equal(blamed(["out", "dist"], [whole("append", ["dist"])]), ".0");
    assert.equal(blamed(["dist", "out"], [whole("append", ["dist"])]), "..");
  });

  it("weighs a Chinese sentence as a sentence", () => {
    const sentence = "安装之前请先阅读说明。";
    assert.equal(blamed([sentence, "其他"], [whole("create", [sentence, B])]), "0.");
  });

  it("copes with 20,000 equal lines", () => {
    const lines = Array(20_000).fill("0,");
    assert.equal(blamed(lines, [whole("create", lines)]), "0".repeat(20_000));
    assert.equal(blamed([...lines.slice(10_000), A, ...lines], [whole("create", [B, ...lines])]), ".".repeat(30_001));
  });
});
