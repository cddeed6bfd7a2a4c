import assert from "node:assert/strict";
import path from "node:path";
import { taskFormat } from "../../../src/agents/cline/task";
import { readStep } from "../../../src/agents/reading/read-source";
import { stored } from "../../support/reading";
import { put, scratch } from "../../support/scratch";
import { ask, at, blocks, OPENING, request, ROOT, saveTask, say, text } from "./examples";

const stepOf = (rows, history?) => readStep(taskFormat, { path: saveTask(scratch(), [...OPENING, ...rows], history) });
const eventsOf = (rows, history?) => stored(stepOf(rows, history).recorded.map(({ event }) => event));
const callsOf = (rows, history?) => eventsOf(rows, history).filter(({ kind }) => kind === "tool");
const turns = (...contents) => contents.map((content, index) => ({ role: index % 2 ? "assistant" : "user", content }));

const EDIT = { tool: "editedExistingFile", path: "a.ts", content: blocks("x", "y") };
const PROPOSED = { kind: "update", replacements: [{ oldText: "x\n", newText: "y\n" }] };
const HEADING = "[replace_in_file for 'a.ts'] Result:";
const FAILURE = "The tool execution failed with the following error:\n<error>\nNo match\n</error>";

describe("Cline's classic tasks", () => {
  it("take folder and remote from the first request, without credentials", () => {
    const { cwd, remote, models } = stepOf([]).meta;
    assert.deepEqual([cwd, remote, models], [ROOT, "https://example.com/team/app.git", ["claude-sonnet-4"]]);
  });

  it("take from the list of tasks what the rows lack", () => {
    const home = scratch();
    const listed = [{ id: String(at(20)), cwdOnTaskInitialization: "/listed", modelId: "o3" }];
    put(path.join(home, ".cline/data/state/taskHistory.json"), JSON.stringify(listed));
    const { meta, recorded } = readStep(taskFormat, { path: saveTask(home, [say(20, "text", "Hi"), request(21, "")]) });
    assert.deepEqual([meta.cwd, meta.models, recorded[0].event.kind], ["/listed", ["o3"], "prompt"]);
  });

  it("give an edit's blocks and the file as it was saved", () => {
    const saved = 'Saved.\n\n<final_file_content path="a.ts">\ny\n\n[a note]\n\n</final_file_content>';
    const [edit] = callsOf([ask(22, "tool", EDIT), request(23, `${HEADING}\n\n${saved}\n\n<environment_details>`)]);
    assert.deepEqual([edit.name, edit.outcome, edit.output], ["replace_in_file", "ok", saved]);
    assert.deepEqual(edit.files[0].change, { ...PROPOSED, after: "y\n\n[a note]\n" });
  });

  it("read older markers, new files and deletions", () => {
    const calls = callsOf([
      say(22, "tool", { ...EDIT, content: undefined, diff: "<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE" }),
      say(23, "tool", { tool: "newFileCreated", path: "b.ts", content: "b" }),
      say(24, "tool", { tool: "fileDeleted", path: "c.ts" }),
      say(25, "tool", EDIT, { partial: true }),
    ]);
    assert.deepEqual(
      calls.map(({ files }) => files[0].change),
      [PROPOSED, { kind: "create", after: "b" }, { kind: "delete" }],
    );
  });

  it("find a refusal in the history, however it is written", () => {
    const denied = "The user denied this operation.";
    const use = { type: "tool_use", id: "c", name: "replace_in_file", input: {} };
    const answers = [
      [text(HEADING), text(denied)],
      denied,
      [{ type: "tool_result", tool_use_id: "c", content: denied }],
    ];
    for (const answer of answers) {
      for (const next of [[], [request(23, "")], [request(23, "", { conversationHistoryIndex: 1 })]]) {
        const [edit] = callsOf([ask(22, "tool", EDIT), ...next], turns("task", [use], answer));
        assert.deepEqual([edit.outcome, edit.files[0].change], ["rejected", PROPOSED]);
      }
    }
  });

  it("never count a proposal that has no answer", () => {
    const [edit] = callsOf([ask(22, "tool", EDIT)]);
    assert.deepEqual([edit.outcome, edit.unanswered], ["unknown", edit.id]);
  });

  it("count an edit that needed no approval, unless the task was cut off", () => {
    const outcomeOf = (rows, history?) =>
      callsOf([say(22, "tool", EDIT), ...rows, request(24, "")], history)[0].outcome;
    const cutOff = { type: "tool_result", content: "Task was interrupted before this tool call could be completed." };
    assert.equal(outcomeOf([]), "ok");
    assert.equal(outcomeOf([ask(23, "resume_task", "")]), "unknown");
    assert.equal(outcomeOf([], turns("task", "", [cutOff])), "unknown");
  });

  it("keep an edit that failed before it was shown, apart from its retry", () => {
    const written = `<replace_in_file>\n<path>a.ts</path>\n<diff>\n${EDIT.content}\n</diff>\n</replace_in_file>`;
    const calls = callsOf(
      [say(22, "diff_error", "a.ts"), request(23, ""), ask(24, "tool", EDIT), request(25, "")],
      turns("task", written, [text(HEADING), text(FAILURE)], written, `${HEADING}\nSaved.`),
    );
    assert.deepEqual(
      calls.map(({ outcome, files }) => [outcome, files[0].change]),
      [
        ["failed", PROPOSED],
        ["ok", PROPOSED],
      ],
    );
  });

  it("give a command its script and outcome", () => {
    const answer = "[execute_command for 'make\n\nls'] Result:\n\nCommand failed with exit code 2.";
    const [call] = callsOf([ask(22, "command", "make\n\nlsREQ_APP"), request(23, answer)]);
    assert.deepEqual([call.scripts, call.outcome], [[{ text: "make\n\nls", cwd: ROOT }], "failed"]);
  });

  it("tell prompts from feedback, and count rewound and delegated requests", () => {
    const rows = [
      say(22, "reasoning", "Hm", { partial: true }),
      ask(23, "tool", EDIT),
      say(24, "user_feedback", "Not there"),
      ask(25, "followup", { question: "Where?" }),
      say(26, "user_feedback", "In b.ts"),
      say(27, "deleted_api_reqs", { tokensIn: 7 }),
      say(28, "subagent_usage", { tokensIn: 8 }),
      say(29, "api_req_started", { cancelReason: "user_cancelled" }),
      say(30, "poem", ""),
    ];
    assert.deepEqual(
      eventsOf(rows)
        .slice(2)
        .map((event) => `${event.kind}: ${event.text ?? event.name ?? event.input}`),
      [
        ...["thinking: Hm", "tool: replace_in_file", "feedback: Not there", "reply: Where?", "prompt: In b.ts"],
        ...["rewind: Conversation rewound", "usage: 7", "usage: 8", "interruption: Cancelled"],
      ],
    );
    assert.deepEqual(stepOf(rows).stats.unknownTypes, { poem: 1 });
  });
});
