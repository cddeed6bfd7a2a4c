import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { sharedEditor } from "../support/editor-shared";
import { standIn } from "../support/stand-in";

const AGENTS = ["claude", "codex", "copilot"];

async function resumeRow(title: string) {
  const editor = await sharedEditor();
  const starts = AGENTS.map((name) => standIn(join(editor.home, "bin"), name));
  await editor.showContainer("Backstory");
  await editor.chooseFromContextMenu(editor.view("Sessions").getByRole("treeitem", { name: title }), "Resume Session");
  const start = () => starts.map((started) => started()).find(Boolean);
  async function started() {
    for (let tries = 0; tries < 300 && !start(); tries++) await setTimeout(100);
    // The terminal closes with the stand-in, which moves the focus.
    await setTimeout(1000);
    await editor.page.locator(".part.panel .terminal-wrapper").waitFor({ state: "hidden" });
    return start();
  }
  return { editor, start, started };
}

describe("Resume", () => {
  it("starts the session's agent in its folder", async () => {
    const { editor, started } = await resumeRow("Count visits per link");
    const { cwd, args } = await started();
    assert.equal(cwd, editor.folder);
    assert.match(args.join(" "), /^(?:--)?resume[ =][0-9a-f-]{36}$/);
  });

  it("asks first when the branch differs", async () => {
    const { editor, start, started } = await resumeRow("Expire links");
    await editor.page.getByText(/The session was on .* is on rate-limit/).waitFor();
    await editor.page.getByText(`" in ${editor.folder}.`).waitFor();
    assert.equal(start(), undefined);
    await editor.page.getByRole("button", { name: "Resume Anyway" }).click();
    assert.equal((await started()).cwd, editor.folder);
  });
});
