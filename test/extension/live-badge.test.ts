import assert from "node:assert/strict";
import { badgeOf } from "../../src/extension/live/badge";

describe("a file's badge", () => {
  const [one, two] = [
    { agent: "codex", title: "Round\nthe total" },
    { agent: "claude-code", title: "Add the tax" },
  ] as never[];

  it("is quiet for one session, and warns of two", () => {
    assert.deepEqual(badgeOf([one]), {
      badge: "✎",
      tooltip: "Being edited by Codex: Round the total",
      isWarning: false,
    });
    assert.ok(badgeOf([one, two]).isWarning);
    assert.match(badgeOf([one, two]).tooltip, /^2 running .*Codex: Round the total; Claude Code: Add the tax/);
  });
});
