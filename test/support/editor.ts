import { join, resolve } from "node:path";
import { createScratch } from "../../scripts/lib/scratch.mjs";
import { buildExtension, packVsix } from "../../scripts/lib/vsix.mjs";
import { startWindow, type WindowOptions } from "./editor-window";
import { driveWorkbench, type Theme } from "./editor-workbench";

export interface EditorOptions extends WindowOptions {
  /** A folder or a .code-workspace file. By default the window is empty. */
  folder?: string;
  theme?: Theme;
}

export type Editor = Awaited<ReturnType<typeof openEditor>>;

let packed = process.env.BACKSTORY_VSIX;

function currentVsix() {
  if (!packed) {
    buildExtension();
    packed = packVsix(join(createScratch(), "backstory.vsix"));
  }
  return packed;
}

/** Opens a clean editor with the packaged extension installed. The caller closes it. */
export async function openEditor(options: EditorOptions = {}) {
  // The archive's notice would cover a corner, and its copies would outlive the transcripts that a test removes.
  const settings = { "backstory.archive": false, ...options.settings };
  const window = await startWindow({ ...options, settings, vsix: options.vsix ?? currentVsix() });
  const { page, url } = window;
  const folder = options.folder && resolve(options.folder);
  const editor = { ...window, ...driveWorkbench(page), folder };
  try {
    const query = folder ? { [folder.endsWith(".code-workspace") ? "workspace" : "folder"]: folder } : { ew: "true" };
    await page.goto(`${url}?${new URLSearchParams(query)}`);
    // The icon shows that the extension's commands and menus are registered.
    await page.locator(".activitybar").getByRole("tab", { name: "Backstory" }).waitFor({ timeout: 120_000 });
    if (options.theme) await editor.switchTheme(options.theme);
    return editor;
  } catch (error) {
    await window.close();
    throw error;
  }
}
