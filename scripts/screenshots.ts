// Makes the README's pictures from the demo.
import { join } from "node:path";
import { createDemo } from "../fixtures/demo/create-demo";
import { openEditor, type Editor } from "../test/support/editor";
import { root } from "./lib/root.mjs";

const VIEWPORT = { width: 1200, height: 680 };
const SIDE_BAR_EDGE = 540;
const SETTINGS = { "editor.minimap.enabled": false, "workbench.hover.delay": 60_000 };

async function widenSideBar({ page }: Editor) {
  const box = await page.locator(".part.sidebar").boundingBox();
  if (!box) throw new Error("The side bar is hidden.");
  const y = VIEWPORT.height / 3;
  await page.mouse.move(box.x + box.width, y);
  await page.mouse.down();
  await page.mouse.move(SIDE_BAR_EDGE, y, { steps: 4 });
  await page.mouse.up();
}

async function showFileHistory(editor: Editor) {
  await editor.openFile("src/links.js");
  await editor.showContainer("Backstory");
  for (const title of ["Sessions", "File History"]) await editor.view(title).getByRole("treeitem").nth(1).waitFor();
  await widenSideBar(editor);
  await editor.page.locator(".view-line").last().click();
  await editor.page.locator(".monaco-progress-container.active").first().waitFor({ state: "hidden" });
}

async function main() {
  const editor = await openEditor({ ...createDemo(), theme: "dark", viewport: VIEWPORT, settings: SETTINGS });
  try {
    await showFileHistory(editor);
    await editor.screenshot(join(root, "media/screenshots/file-history.png"));
  } finally {
    await editor.close();
  }
}

void main();
