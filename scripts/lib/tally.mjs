import { stripVTControlCharacters } from "node:util";

/** What a step adds to the totals: mocha's own counts if it printed any, else one check. A failing status always counts. */
export function tally(status, output) {
  const text = stripVTControlCharacters(output);
  const summary = [...text.matchAll(/^ *(\d+) passing \(.+\)\s*(?:(\d+) pending\s*)?(?:(\d+) failing)?/gm)].at(-1);
  if (!summary) return { passed: status === 0 ? 1 : 0, failed: status === 0 ? 0 : 1, skipped: 0 };
  const [passed, skipped, failed] = summary.slice(1).map((count) => Number(count ?? 0));
  return { passed, skipped, failed: Math.max(failed, status === 0 ? 0 : 1) };
}
