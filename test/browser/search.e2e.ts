import assert from "node:assert/strict";
import type { Editor } from "../support/editor";
import { sharedEditor } from "../support/editor-shared";

describe("search, names and pins", () => {
  let editor: Editor;
  const view = () => editor.view("Sessions");
  const row = (name: string) => view().getByRole("treeitem", { name });
  const line = (text: string) => editor.page.locator(".quick-input-list").getByText(text).first();
  const searchBox = () => editor.page.getByPlaceholder(/quoted phrase/);

  async function search(query: string) {
    await editor.runCommand("Backstory: Search Sessions…");
    await searchBox().fill(query);
  }

  async function rename(title: string, name: string) {
    await editor.chooseFromContextMenu(row(title), "Rename…");
    await editor.page.getByPlaceholder("Session name").fill(name);
    await editor.page.keyboard.press("Enter");
  }

  beforeEach(async () => {
    editor = await sharedEditor();
    await editor.showContainer("Backstory");
    await row("Count visits per link").waitFor();
  });

  it("goes from a search to its hit in the timeline", async () => {
    await search("zyzzyva");
    await line("No session mentions this").waitFor();
    await searchBox().fill("21st lin");
    await line("The «21st link» within a minute").click();
    const hit = editor.webview().getByText("The 21st link within a minute");
    await hit.waitFor();
    await hit.evaluate(
      (element) =>
        new Promise<void>((seen) => {
          new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && seen()).observe(
            element,
          );
        }),
    );
  });

  it("renames a session, finds it by that name, and takes the name back", async () => {
    await rename("Fix slug collisions", "Birthday $(bug) paradox");
    await row("Birthday $(bug) paradox").waitFor();
    await search("paradox");
    await line("Birthday $(bug) «paradox»").waitFor();
    await editor.page.keyboard.press("Escape");
    await rename("Birthday $(bug) paradox", "");
    await row("Fix slug collisions").waitFor();
  });

  it("puts a pinned session first, until it is unpinned", async () => {
    const pinned = view().getByRole("treeitem", { name: "Pinned", exact: true });
    await editor.chooseFromContextMenu(row("Fix slug collisions"), "Pin");
    await pinned.waitFor();
    await view().locator('[data-index="1"]', { hasText: "Fix slug collisions" }).waitFor();
    assert.equal(await pinned.getAttribute("data-index"), "0");
    await editor.chooseFromContextMenu(row("Fix slug collisions"), "Unpin");
    await pinned.waitFor({ state: "detached" });
    await row("Fix slug collisions").waitFor();
  });
});
