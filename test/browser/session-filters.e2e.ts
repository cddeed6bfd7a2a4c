import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Editor } from "../support/editor";
import { sharedEditor } from "../support/editor-shared";

describe("the Sessions view's filters, groups and scope", () => {
  let editor: Editor;
  const view = () => editor.view("Sessions");
  const row = (name: string | RegExp) => view().getByRole("treeitem", { name });
  const header = () => view().locator(".pane-header");
  const labelsAt = (level: number) =>
    view().locator(`[role="treeitem"][aria-level="${level}"] .label-name`).allTextContents();

  async function press(name: string) {
    await header().hover();
    await header().getByRole("button", { name }).click();
  }

  async function choose(placeholder: string, label: string) {
    await editor.page.getByPlaceholder(placeholder, { exact: true }).waitFor();
    await editor.pick(label);
  }

  async function filter(field: string, value: string) {
    await press("Filter Sessions…");
    await choose("Filter by", field);
    await choose(field, value);
  }

  async function groupBy(label: string) {
    await editor.runCommand("Backstory: Group Sessions By…");
    await choose("Group sessions by", label);
  }

  beforeEach(async () => {
    editor = await sharedEditor();
    await editor.showContainer("Backstory");
    await row("Count visits per link").waitFor();
  });

  it("narrows by values that exist, shows the filters, and clears one or all", async () => {
    await filter("Agent", "Copilot CLI");
    await row("Count visits per link").waitFor({ state: "detached" });
    assert.deepEqual(await labelsAt(2), ["Document the limits", "Validate URLs before shortening"]);

    await filter("Branch", "main");
    await view().getByText("Agent: Copilot CLI · Branch: main").waitFor();
    await row("Document the limits").waitFor({ state: "detached" });

    await filter("Agent", "Any");
    await view().getByText("Filtered by Branch: main").waitFor();
    await row("Fix slug collisions").waitFor();

    await press("Clear Session Filters");
    await row("Count visits per link").waitFor();
    await view().getByText("Branch: main").waitFor({ state: "hidden" });
  });

  it("takes a typed date that has no session, and refuses a reversed range", async () => {
    async function type(field: string, text: string, answer: string) {
      await press("Filter Sessions…");
      await choose("Filter by", field);
      await editor.page.getByPlaceholder(`${field}: choose a day`).fill(text);
      await editor.page.locator(".quick-input-list").getByText(answer).waitFor();
      await editor.page.keyboard.press("Enter");
    }
    await type("Since", "2001-02-03", "Feb 3, 2001");
    await view().getByText("Filtered by Since: Feb 3, 2001").waitFor();

    await type("Until", "2001-02-02", "That is before Since");
    await editor.page.getByPlaceholder("Until: choose a day").fill("2001-02-04");
    await editor.page.locator(".quick-input-list").getByText("Feb 4, 2001").click();
    await view().getByText("No session passes these filters").waitFor();
    await view().getByRole("button", { name: "Clear Filters" }).click();
    await row("Count visits per link").waitFor();
  });

  it("groups by branch and by agent", async () => {
    await groupBy("Branch");
    await row(/^main, 5$/).waitFor();
    assert.deepEqual(await labelsAt(1), ["rate-limit", "main"]);
    await groupBy("Agent");
    await row(/^Claude Code, 4$/).waitFor();
    assert.deepEqual(await labelsAt(1), ["Claude Code", "Copilot CLI", "Codex"]);
    await groupBy("Day");
    await row(/^Yesterday$/).waitFor();
  });

  describe("with a session of another project", () => {
    const project = () => join(editor.home, ".claude/projects/blog");
    const BRANCH = "$(zap)[x](command:a)";

    beforeEach(async () => {
      const message = { role: "user", content: "Start a blog" };
      const place = { cwd: join(editor.home, "blog"), gitBranch: BRANCH };
      const record = { type: "user", sessionId: "blog", uuid: "b1", ...place, timestamp: new Date(), message };
      mkdirSync(project(), { recursive: true });
      writeFileSync(join(project(), "blog.jsonl"), `${JSON.stringify(record)}\n`);
      await editor.runCommand("Backstory: Refresh");
    });

    afterEach(async () => {
      rmSync(project(), { recursive: true });
      await editor.runCommand("Backstory: Refresh");
    });

    it("switches to all projects, keeps every choice through a reload, and explains an empty result", async () => {
      await press("Show Sessions of All Projects");
      await row(/^Start a blog, blog · /).waitFor();
      await row(/^Count visits per link, shortlink · /).waitFor();
      await groupBy("Agent");
      await press("Filter Sessions…");
      await choose("Filter by", "Branch");
      await editor.page.locator(".quick-input-list").getByText(BRANCH).click();
      await row(/^Claude Code, 1$/).waitFor();

      await Promise.all([editor.page.waitForEvent("load"), editor.runCommand("Developer: Reload Window")]);
      await row(/^Claude Code, 1$/).waitFor({ timeout: 120_000 });
      await view().getByText(`Branch: ${BRANCH}`).waitFor();
      await header().getByText("All projects").waitFor();

      await press("Show Sessions of This Repository");
      await view().getByText("No session passes these filters").waitFor();
      await header().getByText(`Branch: ${BRANCH}`).waitFor();
      await view().getByRole("button", { name: "Clear Filters" }).click();
      await row(/^Claude Code, 4$/).waitFor();
      await groupBy("Day");
      await row(/^Yesterday$/).waitFor();
    });
  });
});
