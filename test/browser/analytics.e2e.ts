import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { root } from "../../scripts/lib/root.mjs";
import { costText } from "../../src/report/cost-wording";
import { seriousFaults } from "../support/accessibility";
import { sharedEditor } from "../support/editor-shared";
import { until } from "../support/until";

const SESSION = "Rate-limit link creation";

describe("Analytics", () => {
  let editor;
  const view = () => editor.webview();
  const card = (name) => view().getByRole("region", { name, exact: true });
  const select = (name) => view().getByRole("combobox", { name });
  const tab = (name) => editor.page.locator(".tabs-container .tab.active", { hasText: name });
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
    assert.equal(await figure("Estimated cost"), costText(stats));
    assert.equal(await card("Day by day").getByRole("toolbar").getByRole("button").count(), stats.activity.length);
    await card("What lasted?").getByText("Cost per surviving line").waitFor();
    await card("What should agents learn?")
      .getByText(cli("lessons").lessons.length > 0 ? "Copy all as Markdown" : "No lessons")
      .first()
      .waitFor();

    await card("Calls by tool").getByRole("button", { name: "Chart", exact: true }).focus();
    await editor.page.keyboard.press("Tab");
    await editor.page.keyboard.press("Enter");
    await card("Calls by tool").getByRole("table").waitFor();
    const rows = await card("Calls by tool").locator("tbody tr").allInnerTexts();
    const counts = rows.map((row) => row.split("\t")).map(([name, calls]) => [name.trim(), Number(calls)]);
    assert.deepEqual(Object.fromEntries(counts), stats.toolCounts);
  });

  it("leads from a chart to a session, and comes back as it was left", async () => {
    const { agent } = cli("list").find(({ title }) => title === SESSION);
    await select("Dates").selectOption("custom");
    await select("Agent").selectOption(agent);
    await view()
      .locator('main[aria-busy="false"]')
      .getByText(`${cli("list", "--agent", agent).length} session`)
      .first()
      .waitFor();
    await card("Cost by").getByRole("button", { name: "Agent", exact: true }).click();
    await card("Cost by").getByRole("toolbar").getByRole("button").click();
    await editor.page.getByPlaceholder("Choose a session").waitFor();
    await editor.pick(SESSION);
    await tab(SESSION).waitFor();
    await view().getByRole("slider").waitFor();

    await editor.runCommand("View: Close Editor");
    await heading("Sessions in shortlink").waitFor();
    assert.equal(await select("Agent").inputValue(), agent);
    assert.equal(await select("Dates").inputValue(), "custom");
    await card("Cost by").getByRole("button", { name: "Agent", pressed: true }).waitFor();
    assert.ok(
      await view()
        .locator("html")
        .evaluate((page) => page.scrollTop > 0),
    );
  });

  it("moves among bars by keyboard, with a tooltip, and opens an event", async () => {
    const bars = card("Slowest calls").getByRole("toolbar").getByRole("button");
    await card("What lasted?").getByText("Cost per surviving line").waitFor();
    await bars.first().press("ArrowDown");
    await bars.nth(1).and(view().locator(":focus")).waitFor();
    await view().locator(".tooltip").getByText("Took:").waitFor();
    await editor.page.keyboard.press("Enter");
    await view().locator('article[aria-current="true"], [role="article"][aria-current="true"]').waitFor();
  });

  it("turns to one session, is still there after a reload, and turns back", async () => {
    const session = cli("list").find(({ title }) => title === SESSION);
    await view().getByRole("button", { name: "One session" }).press("Enter");
    await editor.page.getByPlaceholder("Choose a session").waitFor();
    await editor.pick(SESSION);
    await heading(SESSION).waitFor();
    assert.equal(await figure("Tool calls"), String(session.toolCalls));
    await card("Latency by tool").getByRole("button", { name: "Table", exact: true }).click();
    await card("Latency by tool").getByRole("table").waitFor();

    await Promise.all([editor.page.waitForEvent("load"), editor.runCommand("Developer: Reload Window")]);
    await heading(SESSION).waitFor({ timeout: 120_000 });
    await card("Latency by tool").getByRole("table").waitFor();
    await view().getByRole("button", { name: "All sessions" }).click();
    await heading("Sessions in shortlink").waitFor();
  });

  it("gives a model's own figures, and refuses dates in the wrong order", async () => {
    const model = cli("stats", "--by", "model").at(-1);
    await select("Model").selectOption(model.key);
    await view().getByText("only the requests that match").waitFor();
    await until(async () => (await figure("Tool calls")) === String(model.toolCalls));

    await select("Dates").selectOption("custom");
    await view().getByLabel("To", { exact: true }).fill("2020-01-01");
    await view().getByRole("alert").getByText("ends before it begins").waitFor();
    assert.equal(await view().locator(".figure").count(), 0);
    await view().getByLabel("To", { exact: true }).fill("2999-01-01");
    await card("Day by day").waitFor();
  });

  it("opens a call that failed from a tool's errors", async () => {
    for (const tool of Object.keys(cli("stats").errorCounts)) {
      await card("Calls by tool").getByRole("button", { name: "Table", exact: true }).click();
      await card("Calls by tool").getByRole("button", { name: tool, exact: true }).click();
      await view().locator('[aria-current="true"]').getByText("Failed", { exact: true }).waitFor();
      await editor.runCommand("View: Close Editor");
    }
    assert.ok(cli("stats").successRate < 1);
  });

  it("lists the session that lost most first, when asked", async () => {
    const lost = cli("stats", "--survival").survival.bySession.map(({ written, surviving }) => written - surviving);
    await card("Lines by").getByRole("button", { name: "Most lost" }).click();
    const first = card("Lines by").getByRole("toolbar").getByRole("button").first();
    assert.match(await first.innerText(), new RegExp(`\\s${Math.max(...lost)} of \\d+ lost`));
  });

  it("counts what lasted again after a checkout", async () => {
    const env = isolatedEnvironment(editor.home, editor.store);
    const git = (...args) => execFileSync("git", args, { cwd: editor.folder, env, stdio: "pipe" }).toString().trim();
    const shown = (count) => view().locator(`dt:text-is("Lasted") + dd:text-is("${count}")`).waitFor();
    const lasted = () => cli("stats", "--survival").survival.surviving;
    const before = lasted();
    await shown(before);
    // These files have no changes of their own that a checkout would lose.
    const changed = git("diff", "--name-only", "HEAD").split("\n");
    const first = git("rev-list", "--max-parents=0", "HEAD");
    const files = git("diff", "--name-only", first, "HEAD")
      .split("\n")
      .filter((file) => !changed.includes(file));
    git("restore", "--source", first, "--", ...files);
    try {
      assert.ok(lasted() < before);
      await shown(lasted());
    } finally {
      git("restore", "--", ...files);
    }
    await shown(before);
  });

  for (const width of [1440, 800]) {
    it(`cuts off no column and overprints no figure at ${width} px`, async () => {
      const size = editor.page.viewportSize();
      await card("Lines by").waitFor();
      for (const button of await view().getByRole("button", { name: "Table", exact: true }).all()) await button.click();
      await editor.showContainer("Backstory");
      await editor.page.setViewportSize({ ...size, width });
      try {
        await view()
          .locator(".headlines .figure")
          .first()
          .evaluate((cost) => (cost.textContent = "$112,416.46+"));
        const overflowing = () =>
          view()
            .locator("html, .table, .figures dd")
            .evaluateAll((all) =>
              all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.ariaLabel ?? one.className),
            );
        await view()
          .locator("html")
          .evaluate(async (page, most) => {
            while (page.clientWidth > most) await new Promise(requestAnimationFrame);
            await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
          }, width - 200);
        assert.deepEqual(await overflowing(), []);
      } finally {
        await editor.page.setViewportSize(size);
      }
    });
  }

  it("redraws its charts to fit a narrow panel", async () => {
    const size = editor.page.viewportSize();
    const chart = card("Day by day").locator("svg");
    const wide = await chart.getAttribute("width");
    await editor.page.setViewportSize({ ...size, width: 720 });
    try {
      await card("Day by day").locator(`svg:not([width="${wide}"])`).waitFor();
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
    await card("Day by day").getByRole("button", { name: "Tokens", exact: true }).click();
    await view().getByRole("toolbar", { name: "Tokens by day" }).waitFor();
    await card("What lasted?").getByText("Cost per surviving line").waitFor();
    await body.evaluate((page) => page.append(Object.assign(document.createElement("script"), { text: "1" })));
    await view().locator('body[data-refused="script-src-elem"]').waitFor();

    assert.deepEqual(await seriousFaults(body), []);
  });
});
