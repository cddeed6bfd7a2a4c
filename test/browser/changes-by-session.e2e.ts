import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Editor } from "../support/editor";
import { sharedEditor } from "../support/editor-shared";

describe("Changes by Session", () => {
  let editor: Editor;
  const row = (name: RegExp) => editor.view("Changes by Session").getByRole("treeitem", { name });
  const notes = () => join(editor.folder ?? "", "notes.txt");
  const newLine = (hasText: string) =>
    editor.page.locator(".monaco-diff-editor .editor.modified .view-line", { hasText }).first();

  async function openDiff(name: RegExp, text: string) {
    await row(name).first().click();
    await newLine(text).waitFor();
  }

  async function choose(label: string) {
    await editor.runCommand("Backstory: Show Changes by Session…");
    await editor.page.getByPlaceholder("Choose the changes to show by session").waitFor();
    await editor.pick(label);
  }

  beforeEach(async () => {
    editor = await sharedEditor();
  });

  after(async () => {
    rmSync(notes(), { force: true });
    await editor.showContainer("Explorer");
  });

  it("names the session behind a pending change, opens its diff and follows the working tree", async () => {
    await choose("Uncommitted Changes");
    await row(/^Count visits per link, 1 file, \+6 −1, Claude Code/).waitFor();
    await openDiff(/^links\.js/, "link.visits += 1");

    writeFileSync(notes(), "Ask about the limits\n");
    await row(/^No session, 1 file, \+1 −0/).waitFor();
    await row(/^notes\.txt, \+1 −0 · new/).waitFor();
    rmSync(notes());
    await row(/^No session/).waitFor({ state: "detached" });
  });

  it("switches to a branch, to a commit and back", async () => {
    await choose("rate-limit");
    await row(/^README\.md/).waitFor();
    await row(/^Count visits per link/).waitFor({ state: "detached" });

    await choose("Never reuse a slug");
    await row(/^Fix slug collisions, 2 files/).waitFor();
    await openDiff(/^slug\.js/, "node:crypto");

    await choose("Uncommitted Changes");
    await row(/^Count visits per link/).waitFor();
  });
});
