import assert from "node:assert/strict";
import { approvedPart } from "../../src/model/choices/choices";
import { isMereApproval, promptExcerpt } from "../../src/model/prompts";

describe("a mere approval", () => {
  for (const text of ["yes", "Yes, please!", "go ahead", "Let’s do option 2", "B", "ok ship it", "好的", "👍"]) {
    it(`is ${text}`, () => assert.equal(isMereApproval(text), true));
  }
  const others = ["no", "fix the tests", "don't do it", "yes, but rename the cart module first", "???", "👎"];
  for (const text of others) it(`is not ${text}`, () => assert.equal(isMereApproval(text), false));
});

describe("what an approval approved", () => {
  const options = "Two ways:\n\n1. **Round** each line\n2. Round the `total`\n\nWhich one?";

  it("is the options that it picks", () => {
    assert.equal(approvedPart(options, "do 2"), "2. Round the total");
    assert.equal(approvedPart(options, "1 and 2"), "1. Round each line; 2. Round the total");
  });

  it("is the closing question, with what leads to it if it says little", () => {
    const question = "Do you want me to move the rounding into the money module?";
    assert.equal(approvedPart(`The total is off by one cent.\n${question}`, "yes"), question);
    assert.equal(
      approvedPart("The total is off by one cent.\n\nShall I fix it?", "yes"),
      "The total is off by one cent. Shall I fix it?",
    );
  });

  it("is never code, also where only the end of the reply was kept", () => {
    assert.equal(approvedPart("Use this?\n```\nconst a = b ? c : d;\n```", "yes"), "Use this?");
    assert.equal(approvedPart("const a = b ? c : d;\n```\nUse this?", "yes"), "Use this?");
  });
});

describe("a prompt's excerpt", () => {
  it("starts a handed-over plan at its first meaningful line", () => {
    const plan = "Implement the following plan:\n\n# Plan: Split the cart\n\n## Context\nIt is long.";
    assert.equal(promptExcerpt(plan), "Split the cart\nIt is long.");
    assert.equal(promptExcerpt(plan.replaceAll("\n", "\r\n")), "Split the cart\nIt is long.");
    assert.equal(promptExcerpt("Implement the following plan:\n# Plan\n## Goal\nFaster tax"), "Faster tax");
  });

  it("keeps a hand-over with no plan, and a prompt that only mentions one", () => {
    assert.equal(promptExcerpt("Implement the following plan:\n"), "Implement the following plan:");
    assert.equal(promptExcerpt("Write a plan:\n# Cart"), "Write a plan:\n# Cart");
  });

  it("is cut between characters", () => {
    assert.equal(promptExcerpt("🙂".repeat(1000)), `${"🙂".repeat(199)}…`);
  });
});
