import assert from "node:assert/strict";
import { dayRows, groupFields, groupRows } from "../../../src/extension/sessions/group-rows";
import { allIds, groupSessions, NOW, outline, session } from "../examples";

const SESSIONS = [
  session({ id: "a", title: "A", agent: "codex", branch: "main", repository: "acme/shop" }),
  session({ id: "b", title: "B", branch: "main", cwd: "C:\\Work\\blog" }),
  session({ id: "c", title: "C", agent: "codex" }),
];

function rowsOf(choices, sessions = SESSIONS, limit = 200) {
  const layout = { filesOf: async () => [], now: NOW, ...choices };
  if (layout.grouping === "day") return dayRows(sessions, layout, limit);
  const groups = groupSessions(sessions, groupFields(layout));
  return groupRows(groups, layout, limit, async (group, most) =>
    groups.find((one) => one === group).members.slice(0, most),
  );
}

describe("the Sessions view's groups", () => {
  it("are by agent, the latest first, with a count", async () => {
    assert.deepEqual(await outline(rowsOf({ grouping: "agent" })), [
      "Codex (2)",
      "  [+] A (2h · main)",
      "  [+] C (2h)",
      "Claude Code (1)",
      "  [+] B (2h · main)",
    ]);
  });

  it("are by branch, which rows then leave out", async () => {
    assert.deepEqual(await outline(rowsOf({ grouping: "branch" })), [
      "main (2)",
      "  [+] A (2h)",
      "  [+] B (2h)",
      "No branch recorded (1)",
      "  [+] C (2h)",
    ]);
  });

  it("name each project in all projects, and keep their branches apart", async () => {
    assert.deepEqual(await outline(rowsOf({ grouping: "branch", allProjects: true })), [
      "main (shop · 1)",
      "  [+] A (shop · 2h)",
      "main (blog · 1)",
      "  [+] B (blog · 2h)",
      "No branch recorded (unknown project · 1)",
      "  [+] C (unknown project · 2h)",
    ]);
  });

  it("page days as one list", async () => {
    assert.deepEqual(await outline(rowsOf({ grouping: "day" }, SESSIONS, 1)), [
      "Today",
      "  [+] A (2h · main)",
      "Show More Sessions",
    ]);
  });

  it("open a folded group, as a new row, once a filter leaves it alone", () => {
    const sessions = Array.from({ length: 30 }, (_, n) => session({ id: `s${n}`, agent: n % 2 ? "cline" : "codex" }));
    const [before] = rowsOf({ grouping: "agent" }, sessions);
    const [after] = rowsOf(
      { grouping: "agent" },
      sessions.filter(({ agent }) => agent === "codex"),
    );
    assert.deepEqual([before.label, before.expanded, after.label, after.expanded], ["Codex", false, "Codex", true]);
    assert.notEqual(after.id, before.id);
  });

  it("fold many sessions, and page each agent by itself", async () => {
    const many = Array.from({ length: 30 }, (_, n) => session({ id: `s${n}`, agent: n < 25 ? "codex" : "cline" }));
    const rows = rowsOf({ grouping: "agent" }, many, 2);
    assert.deepEqual(await outline(rows), ["[+] Codex (25)", "[+] Cline (5)"]);
    assert.deepEqual((await outline(await rows[1].children())).slice(1), [
      "[+] Add discount codes (2h)",
      "Show More Sessions",
    ]);
    const ids = await allIds(rows);
    assert.equal(new Set(ids).size, ids.length);
  });
});
