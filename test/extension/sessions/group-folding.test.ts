import assert from "node:assert/strict";
import { groupRows } from "../../../src/extension/sessions/group-rows";

describe("a folded group of sessions", () => {
  it("opens, as a new row, once a filter leaves it alone", () => {
    const sessions = Array.from({ length: 30 }, (_, n) => ({ id: `s${n}`, agent: n % 2 ? "cline" : "codex" }));
    const first = (some) => groupRows(some, { grouping: "agent", allProjects: false, filesOf: null, now: 0 }, 200)[0];
    const [before, after] = [first(sessions), first(sessions.filter(({ agent }) => agent === "codex"))];
    assert.deepEqual([before.label, before.expanded, after.label, after.expanded], ["Codex", false, "Codex", true]);
    assert.notEqual(after.id, before.id);
  });
});
