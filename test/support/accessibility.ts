import axe from "axe-core";
import type { Locator } from "playwright-core";

/** What axe-core finds serious or critical in the frame that holds this element. */
export async function seriousFaults(element: Locator) {
  const frame = await (await element.elementHandle()).ownerFrame();
  await frame.evaluate(axe.source);
  const { violations } = await frame.evaluate<axe.AxeResults>("axe.run({ preload: false })");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
