import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { ClaudeSession, uuid } from "../support/claude";
import { type Editor, openEditor } from "../support/editor";
import { put, scratch } from "../support/scratch";
import { madeUp } from "../support/secret-forms";

const KEY = madeUp("editor");

describe("secrets in the editor", () => {
  let editor: Editor, file: string;
  const entry = (hasText: string) => editor.page.locator(".quick-input-list .monaco-list-row", { hasText });
  const toast = (hasText: string) => editor.page.locator(".notification-toast", { hasText });

  before(async () => {
    const home = scratch();
    const folder = path.join(home, "app");
    put(path.join(folder, ".vscode/settings.json"), '{ "backstory.retentionDays": 1 }');
    file = new ClaudeSession({ id: uuid("keys"), cwd: folder })
      .prompt("Set up the weather")
      .call("Bash", { command: "cat .env" }, { output: `WEATHER_API_KEY=${KEY}\nDB_PASSWORD=swordfish` })
      .save(home);
    fs.utimesSync(file, new Date(0), new Date(1000));
    editor = await openEditor({ home, folder });
  });
  after(() => editor.close());

  it("are listed without their values, and open their event", async () => {
    await editor.runCommand("Backstory: Find Secrets…");
    await entry("DB_PASSWORD").waitFor();
    assert.ok(!(await editor.page.locator(".quick-input-widget").innerText()).includes(KEY.slice(0, 6)));
    await entry("WEATHER_API_KEY").click();
    await entry("Bash").click();
    await editor.page.locator(".tab.active", { hasText: "Set up the weather" }).waitFor();
    await editor.runCommand("View: Close All Editors");
  });

  it("are redacted one by one, after a question", async () => {
    await editor.runCommand("Backstory: Find Secrets…");
    await entry("WEATHER_API_KEY").click();
    await entry("Redact This Secret").click();
    await editor.page
      .locator(".monaco-dialog-box", { hasText: "Redact 1 secret for good?" })
      .getByRole("button", { name: "Redact" })
      .click();
    await toast("Rotate each one").waitFor();
    await editor.runCommand("Backstory: Find Secrets…");
    await entry("DB_PASSWORD").waitFor();
    assert.equal(await entry("WEATHER_API_KEY").count(), 0);
    await editor.page.keyboard.press("Escape");
    assert.ok(fs.readFileSync(file, "utf8").includes(KEY));
  });

  it("have no limit on the archive's age from the repository's own settings", async () => {
    await editor.runCommand("Backstory: Diagnose");
    await editor.page.locator(".view-line", { hasText: "Archive" }).first().waitFor();
    assert.equal(await editor.page.locator(".view-line", { hasText: "Retention" }).count(), 0);
    assert.equal(await toast("deletes the copies").count(), 0);
  });
});
