import assert from "node:assert/strict";
import type { SessionFilter } from "../../src/model/session";
import type { SessionService } from "../../src/service/session-service";
import { ClaudeSession, REJECTION, uuid } from "../support/claude";
import { saveSubagent } from "../support/claude-work";
import { type Random, seeded } from "../support/random";
import { scratch } from "../support/scratch";
import { idsOf, useServices } from "../support/service";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const START = Date.parse("2026-09-01T09:00:00Z");
const BRANCHES = ["main", "fix/coupon", "tax"];
/** One name begins another, and one has no price. */
const MODELS = ["claude-sonnet-4", "claude-sonnet-4-5", "claude-haiku-4-5", "homemade"];

/** With Sonnet it costs $0.45, with Haiku $0.15. */
const request = (session: ClaudeSession, model = "claude-sonnet-4-5") =>
  session.assistant([{ type: "text", text: "Done" }], { model, usage: { input_tokens: 1e5, output_tokens: 1e4 } });

function randomWork(session: ClaudeSession, { pick, below }: Random, steps: number) {
  const call = () => {
    const id = uuid(String(below(1e9)));
    const input = {
      file_path: `/home/dev/app/${pick(["a", "b"])}.ts`,
      command: "make",
      old_string: "a",
      new_string: "b",
    };
    session.assistant([{ type: "tool_use", id, name: pick(["Read", "Edit", "Bash"]), input }], { model: pick(MODELS) });
    const failure = pick([undefined, undefined, "Exit code 1", REJECTION]);
    session.wait(pick([0, 4000, 9 * MINUTE]));
    session.prompt([{ type: "tool_result", tool_use_id: id, content: failure ?? "ok", is_error: Boolean(failure) }]);
  };
  const actions = [
    call,
    call,
    () => session.prompt("Go on with the totals"),
    () => request(session, pick(MODELS)),
    () => session.checkout(pick(BRANCHES)),
    () => session.wait(pick([MINUTE, 20 * MINUTE, 3 * DAY])),
  ];
  for (let step = 0; step < steps; step++) pick(actions)();
  return session;
}

/** All that must add up, as whole numbers by name. */
async function figures(service: SessionService, filter: SessionFilter): Promise<Record<string, number>> {
  const all = await service.analytics(filter);
  const { time, struggles } = await service.effort(filter);
  const named = (prefix: string, counts = {}) => Object.entries(counts).map(([name, n]) => [`${prefix} ${name}`, n]);
  const entries = [
    ["nanodollars", Math.round((all.costUsd ?? 0) * 1e9)],
    ...["promptCount", "eventCount", "toolCalls", "durationMs", "activeTimeMs", "unpricedTokens"].map((name) => [
      name,
      all[name],
    ]),
    ...named("tokens", all.tokens),
    ...named("calls", all.toolCounts),
    ...named("errors", all.errorCounts),
    ...["modelMs", "toolsMs", "waitingMs", "awayMs"].map((name) => [name, time[name]]),
    ...time.tools.map(({ name, calls }) => [`timed ${name}`, calls]),
    ...struggles.failures.map(({ what, cause, count }) => [`${what} ${cause}`, count]),
    ["rejected", struggles.rejectedEditCount],
    ...(await service.fileFigures(filter)).flatMap(({ path, edits, reads, repeatedEdits, repeatedReads }) =>
      named(path, { edits, reads, repeatedEdits, repeatedReads }),
    ),
    ...(await service.slices(filter, "day")).map(({ key, toolCalls }) => [key, toolCalls]),
  ];
  return Object.fromEntries(entries.filter(([, value]) => value));
}

describe("filters in analytics", () => {
  const { open, serve } = useServices();

  it("choose the requests of a period, to the millisecond", async () => {
    const session = request(request(new ClaudeSession({ start: new Date(START).toISOString() }).prompt("Round")));
    const { service } = await serve(request(session.wait(DAY).prompt("Once")));
    const within = async (since: number, until: number) => {
      const { costUsd, promptCount, sessionCount } = await service.analytics({
        since: new Date(since),
        until: new Date(until),
      });
      return [costUsd, promptCount, sessionCount];
    };
    assert.deepEqual(await within(START, START + MINUTE), [0.9, 1, 1]);
    assert.deepEqual(await within(START + 1, START + 1999), [0.45, 0, 1]);
    assert.deepEqual(await within(START + 2000, START + 2 * DAY), [0.9, 1, 1]);
    assert.deepEqual(await within(START + MINUTE, START + 2 * MINUTE), [undefined, 0, 0]);
  });

  it("choose the requests of a branch or a model, and list the sessions behind them", async () => {
    const session = request(new ClaudeSession({ id: "a", branch: "fix" }).prompt("Round"), "claude-haiku-4-5");
    const { service } = await serve(request(session.checkout("main").prompt("Merge")));
    const cost = async (filter) => (await service.analytics(filter)).costUsd;
    const filters = [
      { branch: "fix" },
      { branch: "main" },
      { model: "HAIKU" },
      { model: "claude" },
      { model: "haiku", branch: "main" },
    ];
    assert.deepEqual(await Promise.all(filters.map(cost)), [0.15, 0.45, 0.15, 0.6, undefined]);
    const byBranch = await service.slices({}, "branch");
    assert.deepEqual(
      byBranch.map(({ key, costUsd }) => `${key} ${costUsd}`),
      ["main 0.45", "fix 0.15"],
    );
    const { sessions } = await service.sessionsBehind({}, "branch", "fix");
    assert.deepEqual([idsOf(sessions), sessions[0].costUsd], [["a"], 0.15]);
  });

  it("take a glob for a branch, and still a name that looks like one", async () => {
    const on = (id: string, branch: string) => request(new ClaudeSession({ id, branch }).prompt("Round"));
    const mixed = request(on("a", "fix/tax/eu").checkout("main").prompt("Merge"));
    const { service } = await serve(mixed, on("b", "fix/coupon"), on("c", "wip[1]"), on("d", "odd["));
    const chosen = async (branch: string) => {
      const ids = (await service.listSessions({ branch })).map(({ id }) => id).sort();
      return `${ids.join("")} ${(await service.analytics({ branch })).costUsd}`;
    };
    assert.deepEqual(await Promise.all(["fix/*", "fix/[!c]*", "ma?n", "wip[1]", "odd[", "fix", "FIX/*"].map(chosen)), [
      "ab 0.9",
      "a 0.45",
      "a 0.45",
      "c 0.45",
      "d 0.45",
      " undefined",
      " undefined",
    ]);
  });

  it("refuse a period that ends before it begins", async () => {
    const { service } = await serve();
    const reversed = { since: "2026-09-02", until: "2026-09-01" };
    await assert.rejects(service.analytics(reversed), /ends before it begins/);
    await assert.rejects(service.listSessions(reversed), /ends before it begins/);
  });

  for (const seed of [1, 2, 3]) {
    it(`give periods, branches and models that each add up to the whole (seed ${seed})`, async () => {
      const random = seeded(seed);
      const home = scratch();
      const begin = (name: string) =>
        new ClaudeSession({ id: uuid(name), start: new Date(START).toISOString() }).prompt("Go");
      const first = randomWork(begin("first"), random, 60);
      const sessions = [
        first,
        randomWork(first.fork(uuid("fork")), random, 20),
        randomWork(begin("other"), random, 40),
      ];
      for (const session of sessions) session.save(home);
      saveSubagent(home, first, randomWork(begin("subagent"), random, 20));
      const service = await open(home);

      const weeks = [1, 2, 3, 4].map((week) => START + week * 7 * DAY);
      const instants = [1000, 1001, random.below(20 * MINUTE) + 2000].map((ms) => START + ms);
      const edges = [0, ...instants, ...weeks, START + 999 * DAY];
      const partitions: SessionFilter[][] = [
        edges.slice(1).map((edge, at) => ({ since: new Date(edges[at]), until: new Date(edge - 1) })),
        BRANCHES.map((branch) => ({ branch })),
        [{ branch: "*a*" }, { branch: "fix/*" }],
        MODELS.map((model) => ({ model })),
      ];
      const whole = await figures(service, {});
      assert.ok(whole.nanodollars > 0 && whole.waitingMs > 0);
      for (const partition of partitions) {
        const sum: Record<string, number> = {};
        for (const filter of partition) {
          for (const [name, value] of Object.entries(await figures(service, filter)))
            sum[name] = (sum[name] ?? 0) + value;
        }
        assert.deepEqual(sum, whole);
      }
    });
  }
});
