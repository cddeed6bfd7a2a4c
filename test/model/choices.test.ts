import assert from "node:assert/strict";
import { approvedPart, namedOptions } from "../../src/model/choices/choices";

const WAYS = "Three ways:\n\n1. **Round** each line\n   before tax\n2. Round the `total`\n3. Keep cents\n\nWhich one?";
const LETTERED = "What happens now on a tie?\n- A) Round up\n- B) Round down\n- C) Round to even";

/** An option that is only referred to is in brackets. */
const meant = (reply: string, prompt: string) =>
  namedOptions(reply, prompt).map(({ title, isChosen }) => (isChosen ? title : `[${title}]`));

describe("the options that a prompt means", () => {
  const [each, total, cents] = ["1. Round each line", "2. Round the total", "3. Keep cents"];
  const picks: [string, string[]][] = [
    ["3", [cents]],
    ["let's go with #3 and #1 please", [cents, each]],
    ["do 1-3", [each, total, cents]],
    ["option 2, and add a test", [total]],
    ["the last one", [cents]],
    ["fix all three", [each, total, cents]],
    ["do 1, but not 2", [each, `[${total}]`]],
    ["explain 2", [`[${total}]`]],
    ["the problem with 2 is speed", [`[${total}]`]],
  ];
  for (const [prompt, titles] of picks) {
    it(`are found for "${prompt}"`, () => {
      assert.deepEqual(meant(WAYS, prompt), titles);
      assert.deepEqual(meant(WAYS.replaceAll("\n", "\r\n"), prompt), titles);
    });
  }

  const others = ["9", "do 2 and 9", "fix both", "add 2 tests", "merge PR #2", "use v1.2", "all, except the slow one"];
  for (const prompt of [...others, "it fails in worktree 2", "My list:\n1. Tax\n2. Fees"]) {
    it(`are none for ${JSON.stringify(prompt)}`, () => assert.deepEqual(meant(WAYS, prompt), []));
  }

  it("have all that the reply says under them", () => {
    assert.equal(namedOptions(WAYS, "1")[0].text, "1. **Round** each line\n   before tax");
    const headings = "## Option 1: Cache\nFast.\n1. Store\n2. Load\n## Option 2: Poll\nSimple.\n\nWhich do you prefer?";
    assert.equal(namedOptions(headings, "2")[0].text, "## Option 2: Poll\nSimple.");
  });

  it("may be lettered", () => {
    assert.deepEqual(meant(LETTERED, "C)"), ["C) Round to even"]);
    assert.equal(meant(LETTERED, "do A-C").length, 3);
    assert.deepEqual(meant(LETTERED, "add a test"), []);
  });

  it("may be a table's rows, or its cells", () => {
    assert.deepEqual(meant("| # | Issue |\n|-|-|\n| 8 | Leak |\n| 9 | Race |", "9"), ["9 · Race"]);
    const board = "| Done | Open |\n|-|-|\n| #1 Parse | #4 Print |\n| #2 Check | #5 Save |\n| | #6 Ship |";
    assert.deepEqual(meant(board, "go with #4 and #6"), ["#4 Print", "#6 Ship"]);
    assert.deepEqual(meant(board, "do 1"), ["#1 Parse"]);
  });

  it("are of the list that asks, even if an earlier one has like words", () => {
    const reply =
      "The steps:\n1. Read the cart\n2. Sum the lines\n3. Print\n\nRound:\n1. The cart\n2. The lines\n\nWhich?";
    assert.deepEqual(meant(reply, "1"), ["1. The cart"]);
  });

  it("are none where two lists fit", () => {
    assert.deepEqual(meant("Bugs:\n1. Leak\n2. Race\n\nIdeas:\n1. Cache\n2. Poll", "do 2"), []);
    assert.deepEqual(meant("**Bug 1: Leak**\n\n**Bug 2: Race**\n\nTo do:\n1. Close\n2. Lock", "do 2"), []);
  });

  it("are never code, finished work or the steps of an explanation", () => {
    assert.deepEqual(meant("```\n1. one\n2. two\n```", "2"), []);
    assert.deepEqual(meant("I added:\n1. A cache\n2. A test", "now do 2"), []);
    assert.deepEqual(meant("It runs so:\n1. Read\n2. Sum", "go with option 2"), []);
  });

  it("follow a yes to the option that the question names, unless it names a choice", () => {
    const list = "1. Cache\n2. Poll\n\n";
    assert.equal(approvedPart(`${list}Shall I go with option 2?`, "yes"), "2. Poll");
    assert.deepEqual(meant(`${list}Shall I do 1 or 2?`, "yes"), []);
    assert.equal(approvedPart(`${list}Shall I?`, "fix both"), "1. Cache; 2. Poll");
  });

  it("are not replaced by the closing question when a number fits nothing", () => {
    assert.equal(approvedPart(WAYS, "9"), undefined);
  });
});
