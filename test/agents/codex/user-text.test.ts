import assert from "node:assert/strict";
import { parseTranscript } from "../../../src/service/parse-transcript";
import { scratch } from "../../support/scratch";
import { Rollout } from "./rollout";

async function notesOf(rollout: Rollout) {
  const { events } = await parseTranscript(rollout.save(scratch()));
  return events.map((event) => [event.kind, "text" in event ? event.text : ""]);
}

const FILES = "# Files mentioned by the user:\n\n## a.ts: /home/dev/app/a.ts";
const CHATS = "## Referenced chats with Codex:\nOne";
const BROWSER = '<in-app-browser-context source="ambient-ui-state">\nA page\n</in-app-browser-context>';
const HEARTBEAT = "<heartbeat>\n  <automation_id>nightly</automation_id>\n</heartbeat>";
const DELEGATION = "<codex_delegation><source_thread_id>x</source_thread_id><input>a &lt; b</input></codex_delegation>";
const voice = (body: string) => `<realtime_delegation>\n  ${body}\n</realtime_delegation>`;
const VOICE_END = voice("<source>transcript_tail_flush</source><input>Ended</input>");
const reply = (body: string) => `<send_user_message_question_reply>\n${body}\n</send_user_message_question_reply>`;

describe("the user's turn in Codex", () => {
  const asTyped = (text: string): [string, Record<string, string>] => [text, { prompt: text }];
  const examples: [sent: string, read: Record<string, string>][] = [
    [`${FILES}\n\n## My request:\nAdd it`, { context: FILES, prompt: "Add it" }],
    [`\n${FILES}\r\n\r\n## My request for Codex:\r\nAdd it`, { context: FILES, prompt: "Add it" }],
    [`${CHATS}\n## My request:\nAdd it`, { context: CHATS, prompt: "Add it" }],
    [`${BROWSER}\n\n## My request:\nAdd it`, { context: BROWSER, prompt: "Add it" }],
    [`${BROWSER}\nAdd it`, { context: BROWSER, prompt: "Add it" }],
    [`${FILES}\n## My request:\n`, { context: FILES }],
    ["## My request:\nAdd it", { prompt: "Add it" }],
    [HEARTBEAT, { context: HEARTBEAT }],
    [DELEGATION, { context: "a < b" }],
    [
      voice("<input>Salt &amp; pepper</input><transcript_delta>user: hi</transcript_delta>"),
      { prompt: "Salt & pepper" },
    ],
    [VOICE_END, { context: VOICE_END }],
    [reply('[{"question":"Tabs?","answer":"Spaces"},{"answer":"Two"}]'), { feedback: "Spaces\nTwo" }],
    [reply("[{"), { context: reply("[{") }],
    asTyped("Use this form:\n## My request:\nAdd it"),
    asTyped("<heartbeat> is missing from our XML"),
    asTyped(`${HEARTBEAT}\nWhy does this come twice?`),
  ];
  for (const [sent, read] of examples) {
    it(`is read from ${JSON.stringify(sent.slice(0, 30))}…${JSON.stringify(sent.slice(-20))}`, async () => {
      for (const history_mode of ["legacy", "paginated"])
        assert.deepEqual(await notesOf(new Rollout(0, { history_mode }).turn().prompt(sent)), Object.entries(read));
    });
  }

  it("has another thread's request once, where that comes as the output of no call", async () => {
    const fields = { name: "send_message_to_thread", output: DELEGATION };
    const rollout = new Rollout(0)
      .turn()
      .response({ type: "function_call_output", ...fields })
      .item("FunctionCallOutput", fields);
    assert.deepEqual(await notesOf(rollout), [["context", "a < b"]]);
  });
});
