import assert from "node:assert/strict";
import { analyze, formatAnalytics, parseTranscript } from "../../src";
import { ClaudeSession, uuid } from "../support/claude";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";

const NEW = "claude-quince-9";
const DAY = 86_400_000;

/** Each request has 10,000 tokens of input and 1,000 of output. */
function ask(session: ClaudeSession, model = NEW, more = {}) {
  const usage = { input_tokens: 10_000, output_tokens: 1000, ...more };
  return session.prompt("Go on with the cart").assistant([{ type: "text", text: "Done" }], { model, usage });
}

/** For each model, its requests and dollars so far. */
function total(session: ClaudeSession, models: Record<string, [number, number]>, more = {}) {
  const entries = Object.entries(models).map(([model, [requests, costUSD]]) => [
    model,
    { inputTokens: 10_000 * requests, outputTokens: 1000 * requests, costUSD },
  ]);
  return session.raw({ type: "cost-state", modelUsage: Object.fromEntries(entries), ...more });
}

const begun = () => ask(new ClaudeSession());
const costs = (slices: { key: string; costUsd?: number }[]) =>
  Object.fromEntries(slices.map(({ key, costUsd }) => [key, costUsd]));

describe("the cost that Claude Code recorded", () => {
  const { serve, open } = useServices();

  async function spendOf(session: ClaudeSession) {
    const { home, service } = await serve(session);
    const analytics = await service.analytics(session.id);
    assert.deepEqual(analyze(await parseTranscript(session.fileIn(home))), analytics);
    return [analytics.costUsd, analytics.recordedCostUsd, analytics.isCostPartial];
  }

  const cases: [string, ClaudeSession, unknown[]][] = [
    [
      "is the last total",
      total(ask(total(begun(), { [NEW]: [1, 0.06] })), { [NEW]: [2, 0.12] }),
      [0.12, 0.12, undefined],
    ],
    [
      "is found under a name with the context's size",
      total(begun(), { [`${NEW}[1m]`]: [1, 0.06] }),
      [0.06, 0.06, undefined],
    ],
    ["is partial while the session goes on", ask(total(begun(), { [NEW]: [1, 0.06] })), [0.06, 0.06, true]],
    ["leaves out a run that crashed", total(ask(begun()), { [NEW]: [1, 0.06] }), [0.06, 0.06, true]],
    [
      "adds up counts that began anew",
      total(ask(total(begun(), { [NEW]: [1, 0.06] })), { [NEW]: [1, 0.05] }),
      [0.11, 0.11, undefined],
    ],
    [
      "tells a new count by its start",
      total(ask(total(begun(), { [NEW]: [1, 0.06] }, { startTime: 1 })), { [NEW]: [1, 0.07] }, { startTime: 2 }),
      [0.13, 0.13, undefined],
    ],
    [
      "includes requests that are in no transcript",
      total(begun(), { [NEW]: [1, 0.06], "claude-haiku-4-5": [1, 0.01] }),
      [0.07, 0.07, undefined],
    ],
    [
      "is not used if the agent guessed a price",
      total(begun(), { [NEW]: [1, 0.06] }, { hasUnknownModelCost: true }),
      [undefined, undefined, undefined],
    ],
    [
      "gives way to a list price",
      total(ask(begun(), "claude-sonnet-4-6"), { [NEW]: [1, 0.06], "claude-sonnet-4-6": [1, 9] }),
      [0.105, 0.06, undefined],
    ],
    [
      "prices a fast mode that is not listed",
      total(ask(ask(new ClaudeSession(), "claude-sonnet-4-6"), "claude-sonnet-4-6", { speed: "fast" }), {
        "claude-sonnet-4-6": [2, 0.135],
      }),
      [0.135, 0.09, undefined],
    ],
  ];
  for (const [name, session, expected] of cases) {
    it(name, async () => {
      assert.deepEqual(await spendOf(session), expected);
    });
  }

  it("counts for the day and branch of each request", async () => {
    const session = ask(
      ask(
        begun()
          .wait(3 * DAY)
          .checkout("fix"),
      ),
    )
      .checkout("later")
      .prompt("Thanks");
    const { service } = await serve(total(session, { [NEW]: [3, 0.18] }));
    assert.deepEqual(costs(await service.slices({}, "branch")), { fix: 0.12, main: 0.06, later: undefined });
    assert.deepEqual(Object.values(costs(await service.slices({}, "day"))), [0.06, 0.12]);
    assert.equal((await service.analytics({ until: "2026-10-02T12:00:00Z" })).costUsd, 0.06);
  });

  it("covers subagents, also one that outlasts the main conversation", async () => {
    const session = total(begun(), { [NEW]: [2, 0.12] });
    const home = scratch();
    const helper = ask(new ClaudeSession({ id: "helper" }).wait(60_000));
    put(session.save(home).replace(".jsonl", "/subagents/agent-a1.jsonl"), helper.text);
    const { costUsd, isCostPartial } = await (await open(home)).analytics(session.id);
    assert.deepEqual([costUsd, isCostPartial], [0.12, undefined]);
  });

  for (const copiesTotals of [false, true]) {
    it(`counts once with a fork that ${copiesTotals ? "copies" : "includes"} its parent's total`, async () => {
      const parent = begun();
      const early = parent.fork(uuid("fork"));
      // The second request was a subagent's, and is not in the fork's file.
      total(parent, { [NEW]: [2, 0.5] });
      const fork = total(ask(copiesTotals ? parent.fork(early.id) : early), { [NEW]: [3, 0.56] });
      const { service } = await serve(parent, fork);
      assert.deepEqual(costs(await service.slices({}, "session")), { [parent.id]: 0.5, [fork.id]: 0.06 });
    });
  }

  it("gives a fork only its share if the parent has no total", async () => {
    const parent = begun();
    const fork = total(ask(parent.fork(uuid("fork"))), { [NEW]: [2, 0.12] });
    const { service } = await serve(parent, fork);
    assert.equal((await service.analytics(fork.id)).costUsd, 0.06);
  });

  it("gives way to the user's prices, if they cover its tokens", async () => {
    const { home } = await serve(total(begun(), { [NEW]: [1, 0.06] }));
    const costAt = async (rates) => (await (await open(home, { prices: { [NEW]: rates } })).analytics({})).costUsd;
    assert.equal(await costAt({ input: 1, output: 10 }), 0.02);
    assert.equal(await costAt({ input: 1 }), 0.06);
  });

  it("says that it was used", async () => {
    const session = total(begun(), { [NEW]: [1, 0.06] });
    const text = async () => formatAnalytics(analyze(await parseTranscript(session.save(scratch()))));
    assert.match(await text(), /\$0\.06 \(as the agent recorded, not a bill\)/);
    ask(ask(session, "claude-sonnet-4-6"));
    assert.match(await text(), /\$0\.11\+ \(list price, else as the agent recorded,[^]*\$0\.06 recorded by the agent/);
  });
});

describe("the cost of one request", () => {
  const session = { id: "s", agent: "pi", title: "", isRemote: false, promptCount: 0, toolCalls: 0 };
  const times = { startTime: "2026-10-01T09:00:00.000Z", modifiedTime: "2026-10-01T09:00:00.000Z" };
  const stats = { totalLines: 0, skippedLines: 0, orphanedToolCalls: 0, warnings: [] };

  for (const [model, more, expected] of [
    [NEW, { costUsd: 0.5 }, 0.5],
    [NEW, { costUsd: 0 }, undefined],
    ["claude-sonnet-4-6", { costUsd: 0.5 }, 0.045],
    ["deepseek-v4-flash-free", { costUsd: 0 }, 0],
    ["deepseek/deepseek-v4-flash:free", {}, undefined],
    ["claude-opus-4-6", { isFast: true }, 0.45],
    ["claude-opus-4-8", { isFast: true }, 0.15],
    ["claude-opus-4-6", { isFast: true, input: 0, output: 0, cacheWrite: 1000, cacheWriteHour: 1000 }, 0.06],
    [
      "arn:aws:bedrock:us-east-1:000000000000:inference-profile/global.anthropic.claude-sonnet-4-5-20250929-v1:0",
      {},
      0.045,
    ],
    ["arn:aws:bedrock:us-east-1:000000000000:application-inference-profile/a1b2c3d4e5f6", {}, undefined],
    ["bedrock/us-gov.anthropic.claude-opus-5-v1:0", {}, 0.075],
    ["us.amazon.nova-pro-v1:0", {}, 0.0112],
    ["publishers/anthropic/models/claude-sonnet-4-5@20250929", {}, 0.045],
    ["gpt-6.3-astra", {}, 0.12],
    ["gpt-6.3-astra", { input: 300_000 }, undefined],
  ] as const) {
    it(`is ${String(expected)} for ${model} with ${JSON.stringify(more)}`, () => {
      const usage = { kind: "usage", id: "u", timestamp: times.startTime, model, input: 10_000, output: 1000 } as const;
      const transcript = { session: { ...session, ...times }, events: [], stats, usage: [{ ...usage, ...more }] };
      assert.equal(analyze(transcript).costUsd, expected);
    });
  }
});
