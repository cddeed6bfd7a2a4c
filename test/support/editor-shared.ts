import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createDemo } from "../../fixtures/demo/create-demo";
import { root } from "../../scripts/lib/root.mjs";
import { openEditor, type Editor } from "./editor";

let opening: Promise<Editor> | undefined;

/** Programs put in `bin` of its home stand in for agents. */
function openOnDemo() {
  const demo = createDemo();
  // The editor takes its PATH from a login shell.
  writeFileSync(join(demo.home, ".profile"), 'PATH="$HOME/bin:$PATH"\n');
  return openEditor({ ...demo, env: { ...demo.env, SHELL: "/bin/sh" } });
}

/**
 * The one window on the demo that all browser tests share, with no editor, menu or picker open.
 * A test that changes its theme, settings or files puts them back.
 */
export async function sharedEditor() {
  opening ??= openOnDemo();
  const editor = await opening;
  await editor.page.keyboard.press("Escape");
  await editor.runCommand("View: Close All Editors");
  return editor;
}

// Imports run before any describe(), so these hooks belong to the whole run.
afterEach(async function () {
  if (this.currentTest?.state !== "failed") return;
  const editor = await opening?.catch(() => undefined);
  await editor?.screenshot(join(root, "out/failures", `${this.currentTest.fullTitle().replace(/\W+/g, "-")}.png`));
});

after(async () => {
  const editor = await opening?.catch(() => undefined);
  await editor?.close();
});
