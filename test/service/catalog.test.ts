import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude";
import { idsOf, useServices } from "../support/service";

describe("choosing sessions", () => {
  const { serve } = useServices();
  const on = (day: number, fields) => new ClaudeSession({ start: `2026-10-0${day}T09:00:00.000Z`, ...fields });
  const sessions = [
    on(1, { id: "ab" }).prompt("Cart").wait(86_400_000).reply("Done"),
    on(3, { id: "abc", branch: "tax" }).prompt("Tax").assistant([], { model: "claude-haiku-4-5" }),
    on(4, { id: "win", cwd: "C:\\Work\\Blog" }).prompt("Blog").edit("C:\\Work\\Blog\\a.md"),
    on(5, { id: "idle" }).reply("Nothing was asked"),
  ];

  for (const [filter, expected] of [
    [{}, ["win", "abc", "ab"]],
    [{ limit: 1 }, ["win"]],
    [{ branch: "tax" }, ["abc"]],
    [{ agent: "codex" }, []],
    [{ model: "HAIKU" }, ["abc"]],
    [{ cwd: "/home/dev/app/" }, ["abc", "ab"]],
    [{ cwd: "/home/dev" }, []],
    [{ cwd: "c:/work/blog" }, ["win"]],
    [{ repository: "demo/shop" }, []],
    [{ workspace: ["/home/dev"] }, ["abc", "ab"]],
    [{ since: "2026-10-02", until: "2026-10-02" }, ["ab"]],
    [{ until: new Date("2026-10-03T09:00:00Z") }, ["abc", "ab"]],
    [{ agent: "claude-code", branch: "main", since: "2026-10-03" }, ["win"]],
  ] as [object, string[]][]) {
    it(`by ${JSON.stringify(filter)}`, async () => {
      const { service } = await serve(...sessions);
      assert.deepEqual(idsOf(await service.listSessions(filter)), expected);
      // A period in which a session was open, and did nothing, has none of its requests.
      const isIdle = "until" in filter && filter.until === "2026-10-02";
      assert.equal((await service.analytics(filter)).sessionCount, isIdle ? 0 : expected.length);
    });
  }

  it("refuses a time that is none", async () => {
    await assert.rejects((await serve()).service.listSessions({ since: "soon" }), /"soon" is not a time/);
  });

  it("by a whole id or a unique prefix", async () => {
    const { service } = await serve(...sessions);
    const found = await Promise.all(["ab", "W", "a", "", "x"].map((id) => service.getSessionMetadata(id)));
    assert.deepEqual(
      found.map((session) => session?.id),
      ["ab", "win", undefined, undefined, undefined],
    );
    assert.deepEqual(await service.extractFiles("x"), []);
    await assert.rejects(service.requireSession("a"), /ambiguous.*abc, ab/);
    await assert.rejects(service.requireSession("x"), /No session has the id "x"/);
  });
});
