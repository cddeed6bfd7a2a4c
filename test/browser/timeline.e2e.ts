import assert from "node:assert/strict";
import { join } from "node:path";
import { seriousFaults } from "../support/accessibility";
import { ClaudeSession, uuid } from "../support/claude";
import { type Editor, openEditor } from "../support/editor";
import { sessionWithEverything } from "../support/hostile-session";
import { longSession } from "../support/long-session";
import { put, scratch } from "../support/scratch";

// Its sessions would not fit the demo, so it has a window of its own.
describe("Timeline", () => {
  let editor: Editor;
  let long: ClaudeSession;
  const view = () => editor.webview();
  const row = (name: string | RegExp) => view().getByRole("article", { name });
  const selected = (name: string | RegExp) => row(name).and(view().locator('[aria-current="true"]'));
  const button = (name: string | RegExp) => view().getByRole("button", { name });
  const press = (key: string) => editor.page.keyboard.press(key);
  const topOf = async (name: string) => Math.round((await row(name).boundingBox()).y);

  async function open(title: string) {
    await editor.runCommand("View: Close All Editors");
    await editor.showContainer("Backstory");
    await editor.view("Sessions").getByRole("treeitem", { name: title }).click();
    await view().getByRole("slider").waitFor();
  }

  async function find(text: string, status: string) {
    await view().getByRole("textbox").fill(text);
    await view().getByRole("status").getByText(status).waitFor();
  }

  before(async () => {
    const [home, cwd] = [scratch(), scratch()];
    put(join(cwd, "a.txt"), "one\ntwo\nthree\n");
    long = longSession(5000, { id: uuid("long"), cwd });
    const small = new ClaudeSession({ id: uuid("small"), cwd })
      .prompt("Print a lot")
      .read("a.txt", "     3→three")
      .call("Bash", { command: "yes" }, { output: `${`${"y".repeat(99)}\n`.repeat(510_000)}the very end` });
    const hostile = sessionWithEverything();
    hostile.records = hostile.records.map((record) => ({ ...record, cwd }));
    for (const session of [long, small, hostile]) session.save(home);
    editor = await openEditor({ home, folder: cwd });
  });

  after(() => editor?.close());

  it("draws only what is in view, and moves by keyboard and by the strip", async () => {
    await open("Task number 0");
    await row("Prompt, Task number 0.").click();
    await press("ArrowDown");
    await selected("4 reads").waitFor();
    await press("ArrowRight");
    await row("Read, src/part-3.ts").waitFor();
    await press("x");
    await selected("Bash, npm test, Failed").getByText("Turn 9 broke a test").waitFor();
    await press("End");
    await selected("Finished **task 499**").waitFor();
    assert.ok((await view().getByRole("article").count()) < 60);
    await view().locator(".strip .mark.tone-error").nth(24).click();
    await selected("Failed").getByText("Turn 249 broke a test").waitFor();
  });

  it("finds text that is folded, and filters by kind and by file", async () => {
    await open("Task number 0");
    await find("P321-", "1 of 4");
    await selected("Read, src/part-21.ts").getByText("p321-0").waitFor();
    await press("Enter");
    await selected("Read, src/part-22.ts").getByText("p321-1").waitFor();
    await press("Escape");

    await button("Errors 50").click();
    await row("Failed").getByText("Turn 19 broke").waitFor();
    assert.equal(await row("Succeeded").count(), 0);
    await button("File…").click();
    await editor.pick("src/part-7.ts");
    await view().getByText("Nothing in this session passes the filter.").waitFor();
    await button("Edits 1,500").click();
    await row("Edit, src/part-7.ts").first().waitFor();
    assert.equal(await row(/part-(?!7\.)/).count(), 0);
  });

  it("keeps its place when the session grows, when hidden and after a reload", async () => {
    await open("Task number 0");
    await find("Turn 299 broke", "1 of 1");
    await press("Escape");
    const output = () => selected("Failed").getByRole("group", { name: "Output" });
    await output().waitFor();
    const top = await topOf("Task number 300.");
    async function assertInPlace() {
      await button("Prompts 501").waitFor({ timeout: 120_000 });
      await output().waitFor();
      assert.equal(await topOf("Task number 300."), top);
    }

    long.prompt("One more").save(editor.home);
    await editor.runCommand("Backstory: Refresh");
    await assertInPlace();
    await editor.openFile("a.txt");
    await editor.runCommand("View: Close Editor");
    await assertInPlace();
    await Promise.all([editor.page.waitForEvent("load"), editor.runCommand("Developer: Reload Window")]);
    await assertInPlace();
  });

  it("opens a path at its line", async () => {
    await open("Print a lot");
    await button("a.txt").click();
    await editor.page.locator(".statusbar").getByText("Ln 3, Col 1").waitFor();
  });

  it("cuts an output of 50 MB, and opens all of it", async () => {
    await open("Print a lot");
    await button("Bash").click();
    await view().getByText("50.9M more characters are not shown.").waitFor();
    await button("Open all in an editor").click();
    await editor.page.locator(".view-line", { hasText: "yyy" }).first().click();
    await press("ControlOrMeta+End");
    await editor.page.locator(".view-line", { hasText: /the\svery\send/ }).waitFor();
  });

  it("shows markup as text, and has no serious accessibility fault in any theme", async () => {
    await open("Deploy");
    await view()
      .getByRole("img", { name: "Attached picture" })
      .evaluate((image: HTMLImageElement) => image.decode());
    for (const name of ["Thinking", "Read"]) await view().getByRole("button", { name, exact: true }).click();
    await row(/^Read/).getByRole("group", { name: "Output" }).getByText("<script>").waitFor();
    const events = view().getByRole("feed");
    assert.equal(await events.locator('script, style, img:not([src^="data:"]), a:not([href^="https:"])').count(), 0);
    assert.ok(!(await events.innerText()).includes("\x1b"));

    for (const theme of ["dark", "high-contrast", "light"] as const) {
      await editor.switchTheme(theme);
      await view().locator(`body[data-vscode-theme-kind="vscode-${theme}"]`).waitFor();
      assert.deepEqual(await seriousFaults(events), []);
    }
  });
});
