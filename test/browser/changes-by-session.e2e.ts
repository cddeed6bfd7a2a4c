import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import type { Editor } from "../support/editor";
import { sharedEditor } from "../support/editor-shared";
import { projectIn } from "../support/project";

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

  it("shows a session's totals whole", async () => {
    await choose("Never reuse a slug");
    const totals = editor.view("Changes by Session").locator(".monaco-icon-label-container", { hasText: /^2 files/ });
    assert.match(await totals.innerText(), /^2 files, \+\d+ −\d+$/);
    assert.equal(await totals.evaluate((label) => label.scrollWidth - label.clientWidth), 0);
  });

  it("opens both versions of a changed image, and a new one on a remote branch", async () => {
    const { home, folder = "", page } = editor;
    const { git } = projectIn(home, folder, isolatedEnvironment(home, home));
    const start = git("rev-parse", "HEAD");
    const previews = page.locator("iframe.webview.ready:visible");
    const widthOf = (at: number) =>
      previews
        .nth(at)
        .contentFrame()
        .frameLocator("#active-frame")
        .locator("body.ready img")
        .evaluate((image: HTMLImageElement) => image.naturalWidth);
    try {
      for (const width of [40, 80]) {
        await page.screenshot({ path: join(folder, "logo.png"), clip: { x: 0, y: 0, width, height: 80 } });
        git("add", "logo.png");
        git("commit", "-qm", `Draw a logo ${width} wide`, "logo.png");
      }
      await choose("Draw a logo 80 wide");
      await row(/^logo\.png/).click();
      assert.deepEqual([await widthOf(0), await widthOf(1)].sort(), [40, 80]);

      git("update-ref", "refs/remotes/origin/logo", "HEAD");
      git("reset", "-q", "--keep", start);
      await editor.runCommand("View: Close All Editors");
      await choose("origin/logo");
      await row(/^logo\.png.*new/).click();
      assert.equal(await widthOf(0), 80);
    } finally {
      git("update-ref", "-d", "refs/remotes/origin/logo");
      git("reset", "-q", "--keep", start);
    }
  });
});
