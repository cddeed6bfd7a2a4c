import assert from "node:assert/strict";
import { analyze, formatAnalytics, parseTranscript } from "../../src";
import { EventLog, START } from "../agents/copilot-cli/log";
import { ClaudeSession } from "../support/claude";
import { scratch } from "../support/scratch";
import { useServices } from "../support/service";

const model = "claude-sonnet-4.5";
const answered = (log = new EventLog()) =>
  log.prompt("Fix it").event("assistant.message", { model, content: "Done", outputTokens: 40 });
const ended = () => answered().shutdown({ [model]: [1000, 0, 40] });
const compaction = { compactionTokensUsed: { model, inputTokens: 900, outputTokens: 20 } };

const wrote = (characters: number, tokens: number) =>
  new ClaudeSession().prompt("Write it").assistant([{ type: "text", text: "x".repeat(characters) }], {
    usage: { input_tokens: 10, output_tokens: tokens },
  });

describe("a session's tokens", () => {
  const { open } = useServices();

  for (const [when, session, isPartial] of [
    ["its output fits its text", wrote(20_000, 4000), false],
    ["it wrote too little to tell", wrote(500, 1), false],
    ["its output cannot hold its text", wrote(20_000, 40), true],
    ["Copilot CLI has shut down", ended(), false],
    ["only a compaction has an input", answered().event("session.compaction_complete", compaction), true],
    ["a resumed run has no totals", answered(ended().event("session.resume")), true],
    ["a resumed run records no output either", ended().event("session.resume").event("assistant.message"), true],
    ["each run has totals", answered(ended().event("session.resume")).shutdown({ [model]: [2000, 0, 80] }), false],
    [
      "the totals begin after a crash",
      answered(answered().event("session.resume")).shutdown({ [model]: [1000, 0, 40] }, START + 3000),
      true,
    ],
    [
      "each request is recorded",
      new EventLog()
        .prompt("Fix it")
        .event("assistant.message")
        .event("session.usage_record", { usage: compaction.compactionTokensUsed }),
      false,
    ],
  ] as const) {
    it(`are ${isPartial ? "partial" : "whole"} when ${when}`, async () => {
      const home = scratch();
      const transcript = await parseTranscript(session.save(home));
      const service = await open(home);
      const [slice] = await service.slices({}, "session");
      const marks = [
        transcript.session.hasPartialTokens,
        (await service.requireSession(session.id)).hasPartialTokens,
        (await service.analytics({})).sessionsWithPartialTokens,
        slice.sessionsWithPartialTokens,
        slice.isCostPartial,
        /\d\+ \(list price/.test(formatAnalytics(analyze(transcript))),
      ];
      assert.deepEqual(marks.map(Boolean), Array(marks.length).fill(isPartial));
    });
  }
});
