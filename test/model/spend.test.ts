import assert from "node:assert/strict";
import { readPrices } from "../../src/model/analytics/prices";
import { analyze } from "../../src/model/analytics/tally";
import { parseTranscript } from "../../src/service/parse-transcript";
import { EventLog } from "../agents/copilot-cli/log";
import { ClaudeSession } from "../support/claude";
import { parsed } from "../support/claude-work";
import { scratch } from "../support/scratch";
import { idsOf, useServices } from "../support/service";

// Dollars for a million tokens of input, cache read, cache write, hour-long write and output:
// Haiku 4.5 is 1, 0.10, 1.25, 2 and 5. Sonnet 4.5 is 3, 0.30, 3.75, 6 and 15; past 200k it is 6, 0.60, 7.50, 12 and 22.50.
const [HAIKU, SONNET] = ["claude-haiku-4-5-20251001", "claude-sonnet-4-5-20250929"];

function request(session: ClaudeSession, model: string, { input = 0, read = 0, write = 0, hour = 0, output = 0 }) {
  const usage = {
    input_tokens: input,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: write,
    cache_creation: { ephemeral_1h_input_tokens: hour },
    output_tokens: output,
  };
  return session.assistant([{ type: "text", text: "Done" }], { model, usage });
}

const begin = (options = {}) => new ClaudeSession(options).prompt("Go");
const costOf = async (session: ClaudeSession) => analyze(await parsed(session)).costUsd;

describe("cost", () => {
  const { open, serve } = useServices();

  it("prices each kind of token apart, and hour-long writes higher", async () => {
    const session = request(begin(), HAIKU, { input: 1e4, read: 1.5e5, write: 4e4, hour: 1e4, output: 2000 });
    const { costs, costUsd, cacheHitRate } = analyze(await parsed(session));
    assert.deepEqual(costs, { input: 0.01, cacheRead: 0.015, cacheWrite: 0.0575, output: 0.01 });
    assert.deepEqual([costUsd, cacheHitRate], [0.0925, 0.75]);
  });

  it("takes the long-context rate for a long request, and not for short ones that add up", async () => {
    const short = { input: 1e5, read: 1e5, output: 1000 };
    assert.equal(await costOf(request(request(begin(), SONNET, short), SONNET, short)), 0.69);
    assert.equal(await costOf(request(begin(), SONNET, { ...short, read: 2e5 })), 0.7425);
  });

  it("takes the price of the request's day", async () => {
    const long = (start: string) => costOf(request(begin({ start }), "claude-opus-4-6", { input: 3e5 }));
    assert.deepEqual([await long("2026-03-01T12:00:00Z"), await long("2026-04-01T12:00:00Z")], [3, 1.5]);
  });

  it("does not take Copilot's total for one long request", async () => {
    const home = scratch();
    const file = new EventLog()
      .prompt("Go")
      .shutdown({ "claude-sonnet-4.5": [3e6, 2e6, 1e4] })
      .save(home);
    assert.equal((await (await open(home)).analytics()).costUsd, 3.75);
    assert.equal(analyze(await parseTranscript(file)).costUsd, 3.75);
  });

  for (const [model, cost] of Object.entries({
    "claude-opus-4.5": 0.5,
    "copilot/claude-sonnet-4": 0.3,
    "claude-opus-41": 1.5,
    "claude-4.5-sonnet-thinking": 0.3,
    "Claude Haiku 4.5": 0.1,
    "claude-sonnet-4-5[1m]": 0.3,
    "us.anthropic.claude-sonnet-4-5-20250929-v1:0": 0.3,
    "gpt-4o-2024-08-06": 0.25,
    "gpt-5-high": 0.125,
    "gemini-3-pro": 0.2,
    "claude-opus-4.6-fast": undefined,
    "copilot/auto": undefined,
    constructor: undefined,
  })) {
    it(`gives ${cost ?? "no price"} for 100k tokens to ${model}`, async () => {
      assert.equal(await costOf(request(begin(), model, { input: 1e5 })), cost);
    });
  }

  /** $0.10 + $0.30 on main; $0.20 and 500 unpriced tokens on fix; and a session with no tokens. */
  const history = () => [
    request(request(begin({ id: "a" }), HAIKU, { input: 1e5 }).prompt("More"), SONNET, { input: 1e5 }),
    request(request(begin({ id: "b", branch: "fix" }), HAIKU, { output: 4e4 }), "homemade-1.5", { input: 500 }),
    begin({ id: "c", branch: "idle" }),
  ];

  it("names what is unpriced", async () => {
    const all = await (await serve(...history())).service.analytics();
    assert.deepEqual(
      [all.costUsd, all.unpricedTokens, all.unpricedModels, all.sessionsWithoutTokens],
      [0.6, 500, ["homemade-1.5"], 1],
    );
  });

  it("slices it, the costliest first, and finds the sessions behind a slice", async () => {
    const { service } = await serve(...history());
    const by = async (dimension) =>
      (await service.slices({}, dimension)).map((s) => `${s.key} $${s.costUsd} ${s.sessionCount}s ${s.promptCount}p`);
    assert.deepEqual(await by("model"), [
      `${HAIKU} $0.3 2s 2p`,
      `${SONNET} $0.3 1s 1p`,
      "homemade-1.5 $undefined 1s 0p",
      " $undefined 1s 1p",
    ]);
    assert.deepEqual(await by("branch"), ["main $0.4 1s 2p", "fix $0.2 1s 1p", "idle $undefined 1s 1p"]);
    assert.deepEqual(await by("session"), ["a $0.4 1s 2p", "b $0.2 1s 1p", "c $undefined 1s 1p"]);
    assert.deepEqual(await by("agent"), ["claude-code $0.6 3s 4p"]);
    const { total, sessions } = await service.sessionsBehind({}, "model", HAIKU, 1);
    assert.deepEqual([total, idsOf(sessions), sessions[0].costUsd], [2, ["b"], 0.2]);
  });

  it("counts a fork's copy once, and follows a session that grows", async () => {
    const parent = request(begin({ id: "parent" }), HAIKU, { input: 1e5 });
    const child = request(parent.fork("child").prompt("On"), HAIKU, { input: 5e4 });
    const { service, home } = await serve(parent, child);
    assert.deepEqual([(await service.analytics()).costUsd, (await service.analytics("child")).costUsd], [0.15, 0.05]);
    request(child, HAIKU, { input: 1e4 }).save(home);
    await service.refresh();
    assert.equal((await service.analytics()).costUsd, 0.16);
  });

  it("puts the user's prices first, and keeps them out of the shared index", async () => {
    const [{ home }, store] = [await serve(...history()), scratch()];
    const prices = { "Claude-Haiku-4.5": { output: 10 }, "homemade-1.5": { input: 100, output: 0 } };
    const own = await (await open(home, { store, prices })).analytics();
    assert.deepEqual([own.costUsd, own.unpricedModels], [0.85, undefined]);
    assert.equal((await (await open(home, { store })).analytics()).costUsd, 0.6);
  });

  it("drops only the prices that are wrong", () => {
    const { prices, problem } = readPrices({ a: { input: -1 }, b: { input: 2 }, c: { inptu: 1 }, d: null });
    assert.deepEqual(prices, { b: { input: 2 } });
    assert.match(problem, /^"a" takes/);
  });
});
