import assert from "node:assert/strict";
import { parseTranscript } from "../../../src/service/parse-transcript";
import { ClaudeSession } from "../../support/claude";
import { put, scratch } from "../../support/scratch";

const REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

async function feedbackOn(said: string) {
  const result = { type: "tool_result", tool_use_id: "call", is_error: true, content: REFUSED + said };
  const record = { type: "user", uuid: "refusal", sessionId: "s", message: { role: "user", content: [result] } };
  const text = `${new ClaudeSession({ id: "s" }).prompt("Go").text}${JSON.stringify(record)}\n`;
  const { events } = await parseTranscript(put(`${scratch()}/s.jsonl`, text));
  return events.flatMap((event) => (event.kind === "feedback" ? event.text : []));
}

describe("what a person said on refusing a call of Claude Code", () => {
  it("is without the note that Claude Code adds", async () => {
    const note = "\n\nNote: The user's next message may contain a correction or preference.";
    assert.deepEqual(await feedbackOn(`use tabs${note}`), ["use tabs"]);
  });

  it("is nothing where Claude Code speaks for them", async () => {
    assert.deepEqual(await feedbackOn("The user wants to clarify these questions.\n  This means more."), []);
  });
});
