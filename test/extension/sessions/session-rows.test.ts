import assert from "node:assert/strict";
import { dayRows } from "../../../src/extension/sessions/group-rows";
import { allIds, file, hoursAgo, NOW, outline, session } from "../examples";

const rowsOf = (sessions, filesOf, now) => dayRows(sessions, { grouping: "day", filesOf, now }, 200);

async function rowsOfFiles(files) {
  const [day] = rowsOf([session()], async () => files, NOW);
  const [row] = await day.children();
  return row.children();
}

describe("the Sessions view's rows", () => {
  it("group sessions by local day, with title, age and branch, of which a past day's heading puts the age last", async () => {
    const sessions = [
      session({ id: "a", title: "Fix\ntax", branch: "main" }),
      session({ id: "b", modifiedTime: hoursAgo(12) }),
      session({ id: "c", branch: "main", modifiedTime: hoursAgo(13) }),
    ];
    assert.deepEqual(await outline(rowsOf(sessions, async () => [], NOW)), [
      "Today",
      "  [+] Fix tax (2h · main)",
      "  [+] Add discount codes (12h)",
      "Yesterday",
      "  [+] Add discount codes (main · 13h)",
    ]);
  });

  it("leave the cutting of a long title to the editor", async () => {
    const title = "Round the total once at the end of checkout";
    const [row] = await rowsOf([session({ title })], async () => [], NOW)[0].children();
    assert.equal(row.label, title);
    assert.ok(row.tooltip().includes(title));
  });

  it("bear their agent's mark, and offer to resume only where the agent can", async () => {
    const [day] = rowsOf(
      [session({ agent: "codex" }), session({ id: "s2", agent: "vscode-chat", isEditorOnly: true })],
      null,
      NOW,
    );
    assert.deepEqual(
      (await day.children()).map(({ icon, sessionId, contextValue }) => [icon, sessionId, contextValue]),
      [
        [{ agent: "codex" }, "s1", "session resumable"],
        [{ agent: "vscode-chat" }, "s2", "session"],
      ],
    );
  });

  it("put changes first, mark edits that changed nothing, and fold reads", async () => {
    const rows = await rowsOfFiles([
      file("README.md", { reads: 1 }),
      file("src/tax.ts", { rejectedEdits: 1 }),
      file("src/cart.ts", { edits: 2, failedEdits: 1, added: 12, removed: 3, reads: 1 }),
      file("old.ts", { edits: 1, localPath: undefined }),
    ]);
    assert.deepEqual(await outline(rows), [
      "cart.ts (+12 −3 · 1 failed · src)",
      "old.ts (edited · missing)",
      "tax.ts (1 rejected · src)",
      "[+] Read (1 file)",
    ]);
    assert.deepEqual(rows[0].onClick, ["backstory.openFile", { label: "src/cart.ts", localPath: "/shop/src/cart.ts" }]);
    assert.deepEqual(
      [rows[0].contextValue, rows[0].path, rows.at(-2).contextValue],
      ["change", "/shop/src/cart.ts", undefined],
    );
  });

  it("give a file's net change, and mark what did not last", async () => {
    const written = (label, net, more = {}) =>
      file(label, { edits: 2, added: 9, removed: 9, net: { added: 0, removed: 0, notes: [], ...net }, ...more });
    const rows = await rowsOfFiles([
      written("a.ts", { status: "undone" }),
      written("b.ts", { status: "deleted" }, { localPath: undefined }),
      written("c.ts", { status: "modified", undone: "partly", added: 2, removed: 1 }),
      written("d.ts", { status: "renamed", fromLabel: "old.ts" }, { edits: 0 }),
    ]);
    assert.deepEqual(await outline(rows), [
      "c.ts (partly undone · +2 −1)",
      "d.ts (moved from old.ts)",
      "a.ts (undone)",
      "b.ts (deleted)",
    ]);
  });

  it("open the reads of a session that edited nothing", async () => {
    assert.deepEqual(await outline(await rowsOfFiles([file("a.ts", { reads: 2 })])), ["Read (1 file)", "  a.ts"]);
  });

  it("say so when a session touched no file", async () => {
    assert.deepEqual(await outline(await rowsOfFiles([])), ["(No files edited or read)"]);
  });

  it("have ids that are unique and outlast a new title and the passing of time", async () => {
    const files = async () => [file("a.ts", { edits: 1 }), file("a.ts", { path: "/worktree/a.ts", edits: 1 })];
    const idsAt = (now, title) => allIds(rowsOf([session({ title }), session({ id: "s2" })], files, now));
    const ids = await idsAt(NOW, "Before");
    assert.equal(new Set(ids).size, 7);
    assert.deepEqual(await idsAt(NOW + 86_400_000, "After"), ids);
  });
});
