import assert from "node:assert/strict";
import fs from "node:fs";
import { Archive } from "../../src/store/archive";
import { ClaudeSession, uuid } from "../support/claude";
import { type Editor, openEditor } from "../support/editor";
import { scratch } from "../support/scratch";
import { until } from "../support/until";

describe("the archive in the editor", () => {
  let editor: Editor, file: string;
  const row = () => editor.view("Sessions").getByRole("treeitem", { name: "Round the total" });
  const archivedRow = () => row().filter({ hasText: "archived" });
  const hasCopy = () => new Archive(editor.store).copyOf(file).exists();

  before(async () => {
    const [home, folder] = [scratch(), scratch()];
    file = new ClaudeSession({ id: uuid("archive"), cwd: folder }).prompt("Round the total").save(home);
    editor = await openEditor({ home, folder, settings: { "backstory.archive": true } });
    await editor.showContainer("Backstory");
  });
  after(() => editor.close());

  it("says on the first run that it keeps copies", async () => {
    await editor.page.locator(".notifications-toasts").getByText("keeps a compressed copy").waitFor();
  });

  it("marks a deleted session, and restores it", async () => {
    const original = fs.readFileSync(file);
    await until(hasCopy);
    fs.rmSync(file);
    await editor.chooseFromContextMenu(archivedRow(), "Restore from Archive");
    await archivedRow().waitFor({ state: "hidden" });
    assert.deepEqual(fs.readFileSync(file), original);
  });

  it("forgets a session after asking, and leaves the agent's file", async () => {
    await editor.chooseFromContextMenu(row(), "Forget…");
    await editor.page.getByRole("button", { name: "Forget", exact: true }).click();
    await row().waitFor({ state: "hidden" });
    await until(() => !hasCopy());
    assert.ok(fs.existsSync(file));
  });
});
