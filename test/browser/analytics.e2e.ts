import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { root } from "../../scripts/lib/root.mjs";
import { seriousFaults } from "../support/accessibility";
import { sharedEditor } from "../support/editor-shared";

const SESSION = "Rate-limit link creation";

describe("Analytics", () => {
  let editor;
  const view = () => editor.webview();
  const card = (name) => view().getByRole("region", { name });
  const heading = (name) => view().getByRole("heading", { level: 1, name });
  const figure = (label) => view().locator(`dt:text-is("${label}") + dd`).innerText();

  function cli(...args) {
    const options = { cwd: editor.folder, env: isolatedEnvironment(editor.home, editor.store) };
    return JSON.parse(
      execFileSync(process.execPath, [join(root, "dist/cli.js"), ...args, "--json"], options).toString(),
    );
  }

  beforeEach(async () => {
    editor = await sharedEditor();
    await editor.runCommand("Backstory: Show Analytics");
    await view()
      .getByText(`${cli("list").length} sessions ·`)
      .waitFor();
  });

  it("charts the workspace's figures, and gives them as a table by keyboard", async () => {
    const stats = cli("stats");
    await heading("Sessions in shortlink").waitFor();
    assert.equal(await figure("Prompts"), String(stats.promptCount));
    assert.equal(await figure("Tool calls"), String(stats.toolCalls));
    const bars = card("Activity by day").locator('svg [aria-label="rect"] > *');
    await bars.first().waitFor({ state: "attached" });
    assert.equal(await bars.count(), stats.activity.length);

    await card("Calls by tool").getByRole("button", { name: "Chart" }).focus();
    await editor.page.keyboard.press("Tab");
    await editor.page.keyboard.press("Enter");
    await card("Calls by tool").getByRole("table").waitFor();
    const rows = await card("Calls by tool").locator("tbody tr").allInnerTexts();
    const counts = rows.map((row) => row.split("\t")).map(([name, calls]) => [name, Number(calls)]);
    assert.deepEqual(Object.fromEntries(counts), stats.toolCounts);
  });

  it("turns to one session, is still there after a reload, and turns back", async () => {
    const session = cli("list").find(({ title }) => title === SESSION);
    await card("Busiest sessions").getByRole("button", { name: SESSION }).press("Enter");
    await heading(SESSION).waitFor();
    assert.equal(await figure("Tool calls"), String(session.toolCalls));
    await card("Latency by tool").getByRole("button", { name: "Table" }).click();
    await card("Latency by tool").getByRole("table").waitFor();

    await Promise.all([editor.page.waitForEvent("load"), editor.runCommand("Developer: Reload Window")]);
    await heading(SESSION).waitFor({ timeout: 120_000 });
    await card("Latency by tool").getByRole("table").waitFor();
    await view().getByRole("button", { name: "All sessions" }).click();
    await heading("Sessions in shortlink").waitFor();
  });

  it("redraws its charts to fit a narrow panel", async () => {
    const size = editor.page.viewportSize();
    const chart = card("Activity by day").locator("svg");
    const wide = await chart.getAttribute("width");
    await editor.page.setViewportSize({ ...size, width: 720 });
    try {
      await card("Activity by day").locator(`svg:not([width="${wide}"])`).waitFor();
      assert.ok(Number(await chart.getAttribute("width")) < Number(wide));
      assert.equal(
        await view()
          .locator("html")
          .evaluate((page) => page.scrollWidth - page.clientWidth),
        0,
      );
    } finally {
      await editor.page.setViewportSize(size);
    }
  });

  it("draws within its content policy, and has no serious accessibility fault", async () => {
    const body = view().locator("body");
    await body.evaluate((page) => {
      page.ownerDocument.addEventListener("securitypolicyviolation", (event) => {
        page.dataset.refused = (page.dataset.refused ?? "") + event.effectiveDirective;
      });
    });
    await card("Activity by day").getByRole("button", { name: "Prompts" }).click();
    await view().getByRole("img", { name: "Prompts on each" }).locator("svg").waitFor();
    await body.evaluate((page) => page.append(Object.assign(document.createElement("script"), { text: "1" })));
    await view().locator('body[data-refused="script-src-elem"]').waitFor();

    assert.deepEqual(await seriousFaults(body), []);
  });
});
