import assert from "node:assert/strict";
import { historyRow, historyRows } from "../../../src/extension/file-history/history-rows";
import { allIds, entry, NOW, outline, step } from "../examples";

const rowOf = (fields) => historyRow("/shop/cart.ts", entry(fields), NOW);
const shown = (fields) => outline([rowOf(fields)]);

describe("File History's rows", () => {
  it("lead with the title, then say when and how much, and show the prompt without a click", async () => {
    const writes = [step("## Round **once**\nat the end"), step("## Round **once**\nat the end")];
    assert.deepEqual(await shown({ edits: 2, added: 2, writes }), [
      "Add discount codes (3h ago · +2 −0)",
      "  [+] Round once at the end",
    ]);
  });

  it("count the lines that are still there, of a session that added some", () => {
    const row = (fields, remaining) => historyRow("/shop/cart.ts", entry(fields), NOW, remaining);
    assert.equal(row({ edits: 1, added: 9 }, 4).description, "3h ago · +9 −0 · 4 left");
    assert.match(row({ edits: 1, added: 9 }, 0).tooltip(), /Still here:\*\* 0 lines/);
    assert.equal(row({ edits: 1, removed: 2 }, 0).description, "3h ago · +0 −2");
    assert.equal(row({ reads: 1 }, 0).description, "3h ago");
  });

  it("show what each yes approved", async () => {
    const writes = ["Cache the total?", "Drop the flag?"].map((approves) =>
      step("", { reason: { prompt: "yes", approves } }),
    );
    assert.deepEqual((await shown({ edits: 2, added: 2, writes })).slice(1), [
      "  [+] yes → Cache the total? (+1 −0)",
      "  [+] yes → Drop the flag? (+1 −0)",
    ]);
  });

  it("never show a failed or rejected edit as a change", async () => {
    const writes = [step("Inline it", { outcome: "rejected", added: 9 }), step("Rename it", { outcome: "failed" })];
    assert.deepEqual(await shown({ rejectedEdits: 1, failedEdits: 1, writes }), [
      "Add discount codes (3h ago · 1 rejected · 1 failed)",
      "  [+] Rejected: Inline it (1 rejected)",
      "  [+] Failed: Rename it (1 failed)",
    ]);
  });

  it("put a session's setbacks last, and in its tooltip", () => {
    const row = rowOf({ edits: 1, added: 2, rejectedEdits: 1, failedEdits: 1 });
    assert.equal(row.description, "3h ago · +2 −0 · 1 rejected · 1 failed");
    assert.match(row.tooltip(), /1 made · 1 rejected · 1 failed/);
  });

  it("all have an icon, so that they align", async () => {
    const rows = await rowOf({ edits: 4, writes: ["a", "b", "c", "d"].map((prompt) => step(prompt)) }).children();
    assert.deepEqual(
      rows.map(({ icon }) => icon),
      [{ id: "comment" }, { id: "comment" }, { id: "ellipsis" }],
    );
  });

  it("count only the try that succeeded", async () => {
    const writes = [step("Rename it", { outcome: "failed", added: 9 }), step("Rename it"), step("Test it")];
    assert.equal(
      (await shown({ edits: 2, failedEdits: 1, added: 2, writes }))[1],
      "  [+] Rename it (+1 −0 · 1 failed)",
    );
  });

  it("keep the largest of many prompts on show, in time order, and fold the rest", async () => {
    const writes = [1, 5, 2, 9].map((added) => step(`Add ${added}`, { added }));
    const fields = { edits: 4, added: 17, writes };
    assert.deepEqual((await shown(fields)).slice(1), [
      "  [+] Add 5 (+5 −0)",
      "  [+] Add 9 (+9 −0)",
      "  [+] (2 more prompts)",
    ]);
    assert.equal(new Set(await allIds([rowOf(fields)])).size, 10);
  });

  it("bear the agent's mark, whatever the session did", () => {
    for (const fields of [{ edits: 1 }, { reads: 1 }, { failedEdits: 1 }]) {
      assert.deepEqual(rowOf(fields).icon, { agent: "claude-code" });
    }
  });

  it("give no line counts where the transcript has none", () => {
    assert.equal(rowOf({ edits: 1 }).description, "3h ago · edited");
  });

  it("say when an edit was inferred", async () => {
    const rows = await rowOf({ edits: 2, writes: [step("a", { inferred: true }), step("b")] }).children();
    assert.deepEqual(
      rows.map((row) => row.tooltip().includes("inferred")),
      [true, false],
    );
  });

  it("fold a session that only read", async () => {
    const fields = { reads: 2, reason: { prompt: "Explain the cart" } };
    const rowsOf = (...all) => outline(historyRows("/shop/cart.ts", all.map(entry), NOW));
    assert.deepEqual(await rowsOf(fields), ["Only read (1 session)", "  [+] Add discount codes (3h ago)"]);
    assert.deepEqual(await rowsOf({ edits: 1 }, fields), [
      "Add discount codes (3h ago · edited)",
      "[+] Only read (1 session)",
    ]);
    assert.deepEqual(await outline(await rowOf(fields).children()), ["Explain the cart"]);
  });

  it("open the timeline at the largest edit, at a prompt and at an edit, each edit with its diff", async () => {
    const row = rowOf({
      edits: 2,
      added: 2,
      eventId: "e2",
      writes: ["e1", "e2"].map((eventId) => step("Round", { eventId })),
    });
    const [prompt] = await row.children();
    const edits = await prompt.children();
    assert.deepEqual(
      [row, prompt, ...edits].map(({ onClick }) => onClick),
      ["e2", "asked Round", "e1", "e2"].map((eventId) => ["backstory.openSession", { sessionId: "s1", eventId }]),
    );
    assert.deepEqual(
      [row, edits[0]].map(({ sessionId, path, eventId }) => [sessionId, path, eventId]),
      [
        ["s1", "/shop/cart.ts", undefined],
        ["s1", "/shop/cart.ts", "e1"],
      ],
    );
  });

  it("say so when no prompt is known", async () => {
    assert.equal(
      (await shown({ edits: 1, writes: [step("", { reason: undefined })] }))[1],
      "  [+] No prompt was recorded",
    );
  });
});
