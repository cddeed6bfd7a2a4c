import assert from "node:assert/strict";
import { createDemo } from "../../../fixtures/demo/create-demo";
import {
  describeFilters,
  FIELDS,
  KINDS,
  loadChoices,
  sessionFilterOf,
  whyNoTime,
} from "../../../src/extension/sessions/filters";
import type { GroupField } from "../../../src/model/session-groups";
import type { SessionService } from "../../../src/service/session-service";
import { ClaudeSession } from "../../support/claude";
import { idsOf, openService } from "../../support/service";
import { groupSessions, hoursAgo, NOW, session } from "../examples";

const SESSIONS = [
  session({ id: "a", agent: "codex", branch: "main", models: ["gpt-5"], cwd: "C:\\Shop", repository: "Acme/shop" }),
  session({ id: "b", branch: "main", models: ["gpt-5-mini"], cwd: "c:/shop", repository: "acme/shop" }),
  session({ id: "c", gitRoot: "/blog", startTime: hoursAgo(24 * 9), modifiedTime: hoursAgo(24 * 8) }),
];

const choicesOf = (field, sessions = SESSIONS) =>
  KINDS[field].choices(groupSessions(sessions, [KINDS[field].groupedBy]), NOW);

const offered = (field, sessions = SESSIONS) =>
  choicesOf(field, sessions).map(({ label, description }) => [label, description].filter(Boolean).join(": "));

describe("the Sessions view's filters", () => {
  it("offer the values that exist, each once however it is spelt", () => {
    assert.deepEqual(offered("agent"), ["Codex: 1 session", "Claude Code: 2 sessions"]);
    assert.deepEqual(offered("branch"), ["main: 2 sessions"]);
    assert.deepEqual(offered("cwd"), ["Shop: 2 sessions · C:\\Shop"]);
    assert.deepEqual(offered("repository"), ["Acme/shop: 2 sessions"]);
    assert.deepEqual(offered("until"), ["Today: 2026-03-10", "Mar 1, 2026: 2026-03-01"]);
  });

  it("offer every branch that a session worked on", () => {
    const switched = session({ id: "d", branch: "main", branches: ["fix", "main"] });
    assert.deepEqual(offered("branch", [switched, ...SESSIONS]), ["fix: 1 session", "main: 3 sessions"]);
  });

  it("offer only the spans that hold a session", () => {
    assert.deepEqual(offered("since", SESSIONS.slice(2)), ["30 days ago", "Mar 2, 2026: 2026-03-02"]);
  });

  it("take a day whole, and a span back from now", () => {
    const { since, until } = sessionFilterOf({ since: "2026-03-08", until: "2026-03-08" }, NOW);
    assert.deepEqual([new Date(since), new Date(until)], [new Date(2026, 2, 8), new Date(new Date(2026, 2, 9) - 1)]);
    assert.equal(sessionFilterOf({ since: "7d" }, NOW).since, hoursAgo(7 * 24));
  });

  it("take any time that the command line takes", () => {
    assert.equal(whyNoTime({}, "since", "1999-12-31", NOW), undefined);
    const { since, until } = sessionFilterOf({ since: "2w", until: "2026-03-08T14:30" }, NOW);
    assert.deepEqual([since, new Date(until)], [hoursAgo(14 * 24), new Date(2026, 2, 8, 14, 30)]);
    assert.equal(describeFilters({ since: "2w", until: "2026-03-08" }), "Since: 2 weeks ago · Until: Mar 8, 2026");
  });

  it("refuse what is no time, and a reversed range", () => {
    for (const typed of ["soon", "2026-02-30", ""]) assert.match(whyNoTime({}, "until", typed, NOW), /^Give a date/);
    assert.match(whyNoTime({ until: "2026-03-01" }, "since", "2026-03-02", NOW), /after Until \(Mar 1, 2026\)/);
    assert.match(whyNoTime({ since: "1d" }, "until", "2026-03-02", NOW), /before Since \(1 day ago\)/);
    assert.equal(whyNoTime({ since: "2026-03-02" }, "until", "2026-03-02", NOW), undefined);
  });

  it("are told on one line, without those that were cleared", () => {
    const filters = { cwd: "/shop/web", since: "7d", branch: "a\nb", agent: "codex", model: undefined };
    assert.equal(describeFilters(filters), "Agent: Codex · Branch: a b · Since: 7 days ago · Folder: web");
    assert.equal(describeFilters({ agent: undefined }), "");
  });
});

describe("the Sessions view's filters and groups, on a real service", () => {
  let service: SessionService;

  before(async () => {
    const { home } = createDemo();
    for (const [id, cwd] of Object.entries({ upper: "C:\\Shop", lower: "c:/shop" })) {
      const model = id === "upper" ? "gpt-5" : "gpt-5-mini";
      new ClaudeSession({ id, cwd, start: hoursAgo(id === "upper" ? 1 : 50) })
        .prompt("Go on")
        .assistant([{ type: "text", text: "Done" }], { model })
        .raw({ type: "pr-link", prNumber: id.length + model.length })
        .save(home);
    }
    service = await openService(home);
  });
  after(() => service.close());

  for (const field of FIELDS) {
    it(`offer no ${field} that keeps nothing, or another number than it says`, async () => {
      const choices = await loadChoices(service, {}, field);
      assert.notEqual(choices.length, 0);
      for (const { value, description = "" } of choices) {
        const { length } = await service.listSessions(sessionFilterOf({ [field]: value }, Date.now()));
        assert.notEqual(length, 0, value);
        if (description.includes("session")) assert.equal(length, parseInt(description), value);
      }
    });
  }

  for (const by of [["branch", "project"], ...FIELDS.map((field) => [KINDS[field].groupedBy])] as GroupField[][]) {
    it(`group by ${by.join(" and ")} as the whole list would be, and page each group`, async () => {
      const expected = groupSessions(await service.listSessions(), by);
      const groups = await service.sessionGroups({}, by);
      assert.deepEqual(
        groups.map(({ newest, count }) => [newest, count]),
        expected.map(({ newest, count }) => [newest, count]),
      );
      for (const [index, { id }] of groups.entries()) {
        assert.deepEqual(
          idsOf(await service.sessionsInGroup({ limit: 2 }, id)),
          idsOf(expected[index].members.slice(0, 2)),
        );
      }
    });
  }
});
