import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import type { Editor } from "../support/editor";
import { sharedEditor } from "../support/editor-shared";
import { until } from "../support/until";

describe("a session's changes", () => {
  let editor: Editor;
  const row = (view: string, name: string | RegExp) => editor.view(view).getByRole("treeitem", { name });
  const tab = (name: RegExp) => editor.page.locator(".tabs-container .tab.active", { hasText: name });
  const line = (side: "original" | "modified", hasText: string) =>
    editor.page.locator(`.monaco-diff-editor .editor.${side} .view-line`, { hasText }).first();

  /** A click is lost if the view draws its rows again just then. */
  async function fold(target: Locator) {
    const before = await target.getAttribute("aria-expanded");
    await until(async () => {
      if ((await target.getAttribute("aria-expanded")) !== before) return true;
      await target.locator(".monaco-tl-twistie").click();
      await editor.page.waitForTimeout(500);
      return false;
    });
  }

  async function openTab(name: RegExp, click: () => Promise<void>) {
    await click();
    await tab(name).waitFor();
  }

  const showChanges = (target: Locator, name: RegExp) =>
    openTab(name, async () => {
      await target.hover();
      await target.getByRole("button", { name: "Show Changes" }).click();
    });

  beforeEach(async () => {
    editor = await sharedEditor();
  });

  it("are reached from a right-click, through the edit in the timeline", async () => {
    await editor.openFile("src/links.js");
    const code = editor.page.locator(".view-line", { hasText: "randomSlug" }).first();
    await editor.chooseFromContextMenu(code, "Sessions That Touched This File");
    await openTab(/^Fix slug collisions/, () => row("File History", /^Fix slug collisions, .*, Codex$/).click());

    const edit = editor.webview().locator('[aria-current="true"]');
    await edit.getByText("links.has(slug)").waitFor();
    await edit.getByText("Show Changes").last().click();
    await tab(/^links\.js \(one edit · Fix slug collisions\)/).waitFor();
    await line("modified", "while (links.has(slug))").waitFor();
  });

  it("open for one edit from its row in File History", async () => {
    await editor.openFile("src/slug.js");
    await editor.runCommand("Backstory: Sessions That Touched This File");
    const prompt = row("File History", /^yes → /);
    await fold(prompt);
    await showChanges(row("File History", /^slug\.js, \+3 −1/), /^slug\.js \(one edit · Fix slug collisions\)/);
    await line("modified", "node:crypto").waitFor();
    await fold(prompt);
  });

  it("open for the whole session, and for one of its files", async () => {
    await editor.showContainer("Backstory");
    const session = row("Sessions", "Fix slug collisions");
    await showChanges(session, /^Changes: Fix slug collisions \(2 files\)/);
    await line("modified", "while (links.has(slug))").waitFor();

    await fold(session);
    await showChanges(row("Sessions", /^slug\.js/), /^slug\.js \(Fix slug collisions\)/);
    await line("modified", "node:crypto").waitFor();
    assert.equal(await editor.page.locator(".view-line", { hasText: "⋯" }).count(), 0);
    await fold(session);
  });
});
