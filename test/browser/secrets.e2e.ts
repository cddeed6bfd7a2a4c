import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Archive } from "../../src/store/archive";
import { ClaudeSession, uuid } from "../support/claude";
import { type Editor, openEditor } from "../support/editor";
import { put, scratch } from "../support/scratch";
import { madeUp } from "../support/secret-forms";
import { until } from "../support/until";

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
    editor = await openEditor({ home, folder, settings: { "backstory.archive": true } });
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
    await toast("Rotate it").waitFor();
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

  it("have a limit from the user's settings, which deletes nothing until it is agreed to", async () => {
    const isCopied = () => new Archive(editor.store).copyOf(file).manifest() !== undefined;
    await until(isCopied);
    await editor.runCommand("Preferences: Open Settings (UI)");
    await editor.page.locator(".settings-tabs-widget .action-label", { hasText: "Remote" }).click();
    await editor.page.locator(".settings-header .suggest-input-container").click();
    await editor.page.keyboard.type("@id:backstory.retentionDays");
    await editor.page.getByText("1 Setting Found").first().waitFor();
    await editor.page.locator(".setting-item-contents input").fill("90");
    const question = toast("A limit of 90 days deletes the copies of 1 session");
    await question.waitFor();
    assert.ok(isCopied());
    await question.getByRole("button", { name: "Delete Copies" }).click();
    await until(() => !isCopied());
  });
});
