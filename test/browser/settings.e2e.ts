import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createDemo } from "../../fixtures/demo/create-demo";
import manifest from "../../package.json";
import { root } from "../../scripts/lib/root.mjs";
import { MachineSettings } from "../../src/store/machine-settings";
import { EVERY_SETTING } from "../extension/every-setting";
import { ClaudeSession, uuid } from "../support/claude";
import { type Editor, openEditor } from "../support/editor";
import { put } from "../support/scratch";
import { until } from "../support/until";

describe("an editor that starts with every setting set", () => {
  let editor: Editor;
  const row = (view: string, name: string) => editor.view(view).getByRole("treeitem", { name }).first();
  const notifications = () => editor.page.locator(".notifications-toasts .notification-list-item");

  before(async () => {
    const declared = Object.keys(manifest.contributes.configuration.properties);
    assert.deepEqual(Object.keys(EVERY_SETTING).sort(), declared.sort());

    const demo = createDemo();
    // It is found only through the transcript folders and the path mappings, and priced only by the user's prices.
    const usage = { input_tokens: 1_000_000, output_tokens: 0 };
    const session = new ClaudeSession({ id: uuid("kept"), cwd: "/workspace", start: new Date().toISOString() })
      .prompt("Work in a container")
      .assistant([{ type: "text", text: "Done" }], { model: "my-model", usage });
    put(join(demo.home, "kept", `${session.id}.jsonl`), session.text);
    const settings = { ...EVERY_SETTING, "backstory.pathMappings": { "/workspace": demo.folder } };
    mkdirSync(join(demo.home, "Dropbox/backstory"), { recursive: true });
    editor = await openEditor({ ...demo, settings });
    await editor.showContainer("Backstory");
  });
  after(() => editor.close());

  it("asks before it syncs, and says that the files are not masked", async () => {
    const stored = () => new MachineSettings(editor.store).read().syncFolder;
    const question = notifications().filter({ hasText: "not masked" });
    await question.waitFor();
    assert.equal(stored(), undefined);
    await question.getByRole("button", { name: "Start Syncing" }).click();
    await until(() => stored() === join(editor.home, "Dropbox/backstory"));
    await question.waitFor({ state: "hidden" });
  });

  it("fills its views, and heeds the settings", async () => {
    await editor.chooseFromContextMenu(row("Sessions", "Work in a container"), "Show Session Analytics");
    await editor.webview().locator('dt:text-is("Estimated cost") + dd').getByText("$3.00").waitFor();
    await editor.screenshot(join(root, "out/every-setting.png"));
    await editor.openFile("src/slug.js");
    await row("File History", "Fix slug collisions").waitFor();
    assert.deepEqual(await notifications().filter({ hasText: "Backstory" }).allInnerTexts(), []);
  });

  it("names a bad value, and goes on with the other settings", async () => {
    const bad = { "backstory.prices": { "other-model": { input: "3" } } };
    put(join(editor.folder, ".vscode/settings.json"), JSON.stringify(bad));
    await notifications()
      .getByText(/backstory\.prices .* "other-model"/)
      .waitFor();
    await editor.chooseFromContextMenu(row("Sessions", "Work in a container"), "Show Session Analytics");
    await editor.webview().locator('dt:text-is("Estimated cost") + dd').getByText("$3.00").waitFor();
  });
});
