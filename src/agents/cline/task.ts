// A task of the classic extension: the rows of its chat view, read together with what was sent to the model.
import path from "node:path";
import { messageOf } from "../../model/errors";
import type { Note, ToolCall } from "../../model/events";
import type { WholeFormat } from "../agent";
import { ifAny, imageAtUrl } from "../calls/images";
import { count, filled, type Json, list, object, objects, parseDocument, parseJson, scalar, string } from "../json";
import type { Recorder } from "../recorder";
import { blocksOf } from "./results";
import { type Answer, answersInHistory, answersInRequest } from "./task-answers";
import { answerCall, type Base, callInRow, failedCall } from "./task-calls";
import { describeWorkspace, listedTask, modelChanges, taskRecords } from "./task-workspace";

const REPLIES = new Set(
  "text completion_result plan_completion_result followup plan_mode_respond plan_mode_response act_mode_respond".split(
    " ",
  ),
);

const NOTES = new Map<string, Note["kind"]>([
  ["error", "error"],
  ["api_req_failed", "error"],
  ["mistake_limit_reached", "error"],
  ["condense", "compaction"],
  ["summarize_task", "compaction"],
  ["new_task", "context"],
  ["user_feedback_diff", "context"],
]);

/** Known, and either of no use here or repeated in a call's result. */
const BOOKKEEPING = new Set(
  (
    "api_req_finished api_req_retried error_retry auto_approval_max_req_reached checkpoint_created command_output " +
    "browser_action_result mcp_server_request_started mcp_server_response mcp_notification load_mcp_documentation " +
    "diff_error clineignore_error command_permission_denied shell_integration_warning info task_progress report_bug " +
    "shell_integration_warning_with_suggestion hook hook_output hook_status hook_output_stream subagent " +
    "conditional_rules_applied generate_explanation"
  ).split(" "),
);

const historyOf = (file: string) => path.join(path.dirname(file), "api_conversation_history.json");
const kindOf = (row: Json) => string(row.type === "ask" ? row.ask : row.say) ?? "";
const isRequest = (row: Json) => kindOf(row) === "api_req_started";
const fieldsOf = (row: Json | undefined) => object(parseJson(string(row?.text)));

class TaskReader {
  private model?: string;
  /** The calls since the last request, each with whether it needed no approval. */
  private calls: [ToolCall, boolean][] = [];
  private awaitsApproval = false;
  private requests = 0;
  /** The place in the history of what the last request sent. */
  private sent = -1;
  private readonly userMessages: number[];

  constructor(
    private readonly history: Json[],
    private readonly modelAt: (time: number) => string | undefined,
    private readonly out: Recorder,
  ) {
    this.userMessages = history.flatMap(({ role }, index) => (role === "user" ? index : []));
  }

  read(rows: Json[]): void {
    let base: Base = { id: "" };
    for (const [index, row] of rows.entries()) {
      this.model = filled(object(row.modelInfo).modelId) ?? this.modelAt(count(row.ts) ?? 0) ?? this.model;
      base = { id: `${this.out.meta.sessionId ?? ""}#${String(index)}`, timestamp: this.out.time(row.ts) };
      // Reasoning is never marked as complete.
      if (row.partial === true && row.say !== "reasoning") continue;
      if (isRequest(row)) this.readRequest(row, base);
      // Older versions show the task as plain text.
      else this.readRow(index === 0 && row.say === "text" ? "task" : kindOf(row), row, base);
    }
    this.settle(this.answersAt(this.userMessages.find((index) => index > this.sent)), base, false);
  }

  private answersAt(index: number | undefined): Answer[] {
    return index === undefined ? [] : answersInHistory(this.history, index);
  }

  private readRequest(row: Json, base: Base): void {
    const fields = fieldsOf(row);
    // The row is made just before its message joins the history. Older rows can only be counted.
    const before = row.conversationHistoryIndex;
    this.sent = typeof before === "number" ? before + 1 : (this.userMessages[this.requests] ?? Infinity);
    this.requests++;
    const kept = this.answersAt(this.sent);
    const shown = answersInRequest(string(fields.request) ?? "");
    const prefersKept = kept.length > 0 && (typeof before === "number" || shown.length === 0);
    this.settle(prefersKept ? kept : shown, base, true);
    this.readUsage(fields, base);
    const failure = filled(fields.streamingFailedMessage);
    if (fields.cancelReason === "user_cancelled") this.out.add({ ...base, kind: "interruption", text: "Cancelled" });
    else if (failure) this.out.add({ ...base, kind: "error", text: failure });
  }

  private settle(answers: Answer[], base: Base, wentOn: boolean): void {
    const { cwd } = this.out.meta;
    for (const [call, wasAllowed] of this.calls.splice(0)) {
      if (answerCall(call, answers, cwd)) continue;
      if (wasAllowed && wentOn) call.outcome = "ok";
      else if (!wentOn) call.unanswered = call.id;
    }
    for (const [index, answer] of answers.entries()) {
      const own = { ...base, id: `${base.id}#${String(wentOn)}${String(index)}`, model: this.model };
      for (const call of failedCall(answer, own, cwd)) this.add(call);
    }
    this.awaitsApproval = false;
  }

  private add(call: ToolCall): void {
    try {
      this.out.add(call);
    } catch (error) {
      this.out.warn(`call ${call.id}: ${messageOf(error)}`);
    }
  }

  private readUsage(fields: Json, base: Base, subagent?: string): void {
    const input = count(fields.tokensIn);
    const output = count(fields.tokensOut);
    const cacheRead = count(fields.cacheReads);
    const cacheWrite = count(fields.cacheWrites);
    if (!input && !output && !cacheRead && !cacheWrite) return;
    const id = `${base.id}#usage`;
    const model = this.model;
    this.out.add({ ...base, kind: "usage", id, subagent, model, input, cacheRead, cacheWrite, output });
  }

  private readRow(kind: string, row: Json, base: Base): void {
    const { out, model } = this;
    const text = string(row.text) ?? "";
    const call = callInRow(kind, text, { ...base, model }, out.meta.cwd);
    const note = NOTES.get(kind);
    if (call?.name === "summarize_task") {
      out.add({ ...base, kind: "compaction", text: filled(fieldsOf(row).content) ?? "Conversation compacted" });
    } else if (call) {
      this.add(call);
      this.calls.push([call, row.type === "say"]);
      this.awaitsApproval = row.type === "ask";
    } else if (kind === "task" || kind === "user_feedback") {
      const images = ifAny(list(row.images).flatMap(imageAtUrl));
      if (this.awaitsApproval && filled(text)) out.add({ ...base, kind: "feedback", text });
      else if (filled(text) || images) out.add({ ...base, kind: "prompt", text, images });
    } else if (kind === "reasoning" || REPLIES.has(kind)) {
      const fields = row.type === "ask" ? fieldsOf(row) : {};
      const said = filled(string(fields.question ?? fields.response) ?? text.replace(/HAS_CHANGES$/, ""));
      if (said) out.add({ ...base, kind: kind === "reasoning" ? "thinking" : "reply", text: said, model });
      this.awaitsApproval = false;
    } else if (kind === "deleted_api_reqs") {
      out.add({ ...base, kind: "rewind", text: "Conversation rewound" });
      this.readUsage(fieldsOf(row), base);
    } else if (kind === "subagent_usage") this.readUsage(fieldsOf(row), base, "subagents");
    else if (kind === "compaction") {
      if (fieldsOf(row).status === "completed") out.add({ ...base, kind, text: "Conversation compacted" });
    } else if (note) {
      if (filled(text)) out.add({ ...base, kind: note, text });
    } else if (kind.startsWith("resume_")) {
      // An edit that was cut off is undone, so being allowed no longer means that it was made.
      for (const pending of this.calls) pending[1] = false;
      this.awaitsApproval = false;
    } else if (!BOOKKEEPING.has(kind)) out.unknownType(kind);
  }
}

export const taskFormat: WholeFormat = {
  name: "cline-task",
  version: 1,
  owns: (relative) => /(?:^|\/)ui_messages\.json$/i.test(relative),
  recognises: ({ text }) => /^\s*\[\s*\{(?=[^{]*"ts"\s*:\s*\d)[^{]*"type"\s*:\s*"(?:say|ask)"/.test(text),
  sideFiles: (file) => [historyOf(file)],
  keptWith: (file) => [historyOf(file), ...taskRecords(file)],

  read({ path: file, files }, out) {
    const { meta } = out;
    const rows = objects(parseDocument(files.text(file)));
    const history = objects(files.sideJson(historyOf(file)));
    const [, folder] = /[\\/]tasks[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(file) ?? [];
    // A copy kept elsewhere is known by its start, which is what a task's id stands for.
    const id = (meta.sessionId = folder ?? String(count(rows[0]?.ts) ?? path.parse(file).name));
    const opening = blocksOf(history[0]?.content).flatMap(({ text }) => string(text) ?? []);
    describeWorkspace([string(fieldsOf(rows.find(isRequest)).request), ...opening].join("\n"), meta);
    const namesModels = rows.some(({ modelInfo }) => modelInfo !== undefined);
    const changes = namesModels ? [] : modelChanges(file, files);
    const listed = meta.cwd && (namesModels || changes.length > 0) ? {} : listedTask(file, id, files);
    meta.cwd ??= filled(listed.cwdOnTaskInitialization);
    const modelAt = (time: number) =>
      filled((changes.findLast(({ ts }) => Number(scalar(ts)) <= time) ?? changes[0])?.model_id ?? listed.modelId);
    new TaskReader(history, modelAt, out).read(rows);
  },
};
