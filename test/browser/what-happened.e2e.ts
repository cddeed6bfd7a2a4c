import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { CLI } from "../cli/history";
import { ClaudeSession, uuid } from "../support/claude";
import { type Editor, openEditor } from "../support/editor";
import { put, scratch } from "../support/scratch";
import { until } from "../support/until";

// In order: each test starts from the sessions that the one before left.
describe("what the editor says of its sessions", function () {
  this.timeout(240_000);
  let editor: Editor, home: string, folder: string;
  const [CART, FORK, LIVE] = ["cart", "fork", "live"].map((name) => uuid(name));
  const view = () => editor.view("Sessions");
  const row = (name: string | RegExp) => view().getByRole("treeitem", { name });
  const button = (name: string) => editor.page.getByRole("button", { name, exact: true });
  const cli = (...args: string[]) =>
    execFileSync(process.execPath, [CLI, ...args], {
      env: { ...isolatedEnvironment(home, editor.store), BACKSTORY_ARCHIVE: "off" },
    });
  const copied = (text: string) =>
    until(async () => (await editor.page.evaluate<string>("navigator.clipboard.readText()")).includes(text));

  before(async () => {
    home = scratch();
    folder = scratch();
    put(join(home, ".profile"), 'PATH="$HOME/bin:$PATH"\n');
    fs.chmodSync(put(join(home, "bin/claude"), '#!/bin/sh\necho "No conversation found"\nexit 3\n'), 0o755);
    const cart = new ClaudeSession({ id: CART, cwd: folder }).prompt("Round the total");
    const original = fs.readFileSync(cart.save(home), "utf8");
    const fork = new ClaudeSession({ id: FORK, cwd: folder, start: "2026-06-01T10:00:00Z" }).prompt(
      "Try banker's rounding",
    );
    const file = fork.save(home);
    put(file, original.replaceAll(CART, FORK) + fs.readFileSync(file, "utf8"));
    const settings = { "terminal.integrated.gpuAcceleration": "off" };
    editor = await openEditor({ home, folder, settings, env: { SHELL: "/bin/sh" } });
    await editor.showContainer("Backstory");
    await row("Round the total").waitFor();
  });
  after(() => editor?.close());

  it("asks which session a command of the palette means, unless a timeline is open", async () => {
    await editor.runCommand("Backstory: Copy as Context");
    await editor.page.getByPlaceholder("Choose a session").waitFor();
    await editor.pick("Try banker's rounding");
    await copied(FORK);

    await row("Round the total").click();
    await editor.webview().getByText("Round the total").first().waitFor();
    await editor.runCommand("Backstory: Copy as Context");
    await copied(CART);
    await editor.runCommand("Backstory: Export…");
    await editor.page.getByPlaceholder("Choose a format").press("Escape");
  });

  it("shows a name and a pin from the command line by itself, and the name whole", async () => {
    const name = "Rounding, as agreed with the accountants";
    cli("rename", CART, name);
    await row(name).locator(".label-name", { hasText: name }).waitFor();
    await editor.page.getByRole("tab", { name: "Rounding, as agreed" }).waitFor();
    cli("pin", CART);
    await row(/^Pinned/).waitFor();
  });

  it("keeps a failed agent's message on screen until a key is pressed", async () => {
    await editor.runCommand("Backstory: Resume Session");
    const terminal = editor.page.locator(".part.panel .terminal-wrapper");
    await terminal.getByText("The agent ended with status 3").waitFor();
    assert.match(await terminal.innerText(), /No\sconversation\sfound/);
    await terminal.click();
    await editor.page.keyboard.press("x");
    await terminal.waitFor({ state: "hidden" });
  });

  it("asks before it resumes a running session", async () => {
    new ClaudeSession({ id: LIVE, cwd: folder, start: new Date().toISOString() }).prompt("Add tax rates").save(home);
    await editor.chooseFromContextMenu(row("Add tax rates"), "Resume Session");
    await editor.page.getByText("seems to be still running").waitFor();
    await button("Cancel").click();
  });

  it("says that the project is excluded, and includes it again", async () => {
    cli("exclude", folder);
    await view().getByText("This project is excluded").waitFor();
    await view().getByRole("button", { name: "Include This Project Again" }).click();
    await button("Include").click();
    await row("Rounding, as agreed").waitFor();
  });

  it("says in a forgotten session's tab that it was forgotten, and names its fork", async () => {
    await row("Rounding, as agreed").click();
    await editor.chooseFromContextMenu(row("Rounding, as agreed"), "Forget…");
    await button("Forget").click();
    await editor.webview().getByText("was forgotten").waitFor();
    assert.doesNotMatch(await editor.webview().locator("body").innerText(), /backstory list/);
    await editor.page.getByRole("tab", { name: "Rounding, as agreed" }).waitFor({ state: "detached" });
    const notice = editor.page.locator(".notifications-toasts");
    await notice.getByText(/stays in "(?:Round the total|Try banker's rounding)"/).waitFor();
  });

  it("says when all sessions were forgotten, and when a transcript folder is mistyped", async () => {
    for (const id of [FORK, LIVE]) cli("forget", id);
    await view().getByText("No sessions are left").waitFor();

    put(join(folder, ".vscode/settings.json"), JSON.stringify({ "backstory.transcriptFolders": ["~/trnascripts"] }));
    await view().getByText("see which one").click();
    await editor.page.locator(".view-line", { hasText: /trnascripts\sdoes\snot\sexist/ }).waitFor();
  });
});
