import assert from "node:assert/strict";
import type { Editor } from "../support/editor";
import { sharedEditor } from "../support/editor-shared";

const COMMAND = "Sessions That Touched This File";

describe("File History", () => {
  let editor: Editor;
  const view = () => editor.view("File History");
  const row = (name: string | RegExp) => view().getByRole("treeitem", { name });
  const inExplorer = (name: string) =>
    editor.page.locator(".explorer-folders-view").getByRole("treeitem", { name, exact: true });

  beforeEach(async () => {
    editor = await sharedEditor();
    await editor.showContainer("Explorer");
  });

  it("opens from a right-click in the editor, and shows what a yes approved", async () => {
    await editor.openFile("src/slug.js");
    await editor.chooseFromContextMenu(editor.page.locator(".view-line", { hasText: "randomSlug" }), COMMAND);
    await row(/^yes → I can draw slugs from crypto/).waitFor();
    assert.match(
      await view().getByRole("treeitem").first().textContent(),
      /^Fix slug collisions\dd ago · \+3 −1 · 3 left$/,
    );
  });

  it("opens from a tab, and puts sessions that edited before newer ones that only read", async () => {
    await editor.openFile("src/validate.js");
    await editor.chooseFromContextMenu(
      editor.page.locator(".tabs-container .tab", { hasText: "validate.js" }),
      COMMAND,
    );
    await row(/^Only read/).click();
    await row(/^Review before launch/).waitFor();
    const [session, prompt, reader] = await view().getByRole("treeitem").allTextContents();
    assert.match(session, /^Validate URLs before shortening.* · \+5 −0/);
    assert.match(prompt, /^Someone shortened a javascript: URL/);
    assert.match(reader, /^Only read/);
  });

  it("opens from the Explorer, and marks a rejected edit", async () => {
    await editor.chooseFromContextMenu(inExplorer("package.json"), COMMAND);
    await row("Rejected: Limit each address to 20 new links a minute.").waitFor();
    assert.doesNotMatch(await view().getByRole("tree").innerText(), /\+\d/);
  });

  it("shows one file's sessions of three agents, each with its mark and its prompt", async () => {
    await editor.openFile("src/links.js");
    await editor.runCommand(`Backstory: ${COMMAND}`);
    const sessions = [
      row(/^Count visits per link, .* · \+\d+ −\d+.*, Claude Code$/),
      row(/^Fix slug collisions, .* · \+2 −1.*, Codex$/),
      row(/^Validate URLs before shortening, .* · \+2 −0.*, Copilot CLI$/),
    ];
    const marks = new Set();
    for (const session of sessions) {
      const icon = session.locator(".custom-view-tree-node-item-icon");
      marks.add(await icon.evaluate(({ style }) => style.backgroundImage));
    }
    assert.equal(marks.size, 3);
    for (const prompt of [/^Count how often/, /^yes → /, /^Someone shortened/]) await row(prompt).waitFor();
  });

  it("covers all below a folder", async () => {
    await editor.chooseFromContextMenu(inExplorer("test"), COMMAND);
    await row("Validate URLs before shortening").waitFor();
    await row(/^Expire links after 30 days, /).waitFor();
    assert.equal(await view().locator(".pane-header .description").textContent(), "test");
  });

  it("follows the active editor unless it is pinned", async () => {
    await editor.openFile("README.md");
    await editor.runCommand(`Backstory: ${COMMAND}`);
    await row("Add the limits to the README").waitFor();
    await editor.openFile("src/slug.js");
    await row(/^yes → /).waitFor();

    await editor.runCommand("Backstory: Pin File History");
    await editor.openFile("src/rate-limit.js");
    await editor.runCommand("Backstory: Refresh");
    assert.equal(await view().locator(".pane-header .description").textContent(), "slug.js · pinned");
    await editor.runCommand("Backstory: Unpin File History");
    await row("No new dependencies, please.").waitFor();
  });
});
