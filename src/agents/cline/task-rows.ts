// The rows of a task's chat view, other than its calls. Roo Code, which began as a copy of Cline, has them too.
import path from "node:path";
import type { Note } from "../../model/events";
import type { Opening } from "../agent";
import { ifAny, imageAtUrl } from "../calls/images";
import { count, filled, type Json, list, object, parseJson, string } from "../json";
import type { Recorder } from "../recorder";
import type { Spent } from "./usage";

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

export const isTaskFile = (relative: string): boolean => /(?:^|\/)ui_messages\.json$/i.test(relative);
export const opensWithRow = ({ text }: Opening): boolean =>
  /^\s*\[\s*\{(?=[^{]*"ts"\s*:\s*\d)[^{]*"type"\s*:\s*"(?:say|ask)"/.test(text);
export const historyOf = (file: string): string => path.join(path.dirname(file), "api_conversation_history.json");

/** A copy kept elsewhere is known by its start, which is what the id of one of Cline's tasks stands for. */
export const taskIdOf = (file: string, rows: readonly Json[]): string =>
  /[\\/]tasks[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(file)?.[1] ?? String(count(rows[0]?.ts) ?? path.parse(file).name);

export function kindOf(row: Json, index?: number): string {
  // Older versions show the task as plain text.
  if (index === 0 && row.say === "text") return "task";
  return string(row.type === "ask" ? row.ask : row.say) ?? "";
}

export const isRequest = (row: Json): boolean => kindOf(row) === "api_req_started";
export const fieldsOf = (row: Json | undefined): Json => object(parseJson(string(row?.text)));
/** Reasoning is never marked as complete. */
export const isUnfinished = (row: Json): boolean => row.partial === true && row.say !== "reasoning";

export interface RowBase {
  id: string;
  timestamp?: string;
  subagent?: string;
}

export class RowReader {
  model?: string;
  /** What the person says now is an answer to a call, and no prompt. */
  awaitsApproval = false;

  constructor(
    private readonly out: Recorder,
    private readonly spentIn: (fields: Json) => Spent | undefined,
  ) {}

  read(kind: string, row: Json, base: RowBase): void {
    const { out } = this;
    const text = string(row.text) ?? "";
    const note = NOTES.get(kind);
    if (kind === "api_req_started") this.readRequest(fieldsOf(row), base);
    else if (kind === "task" || kind === "user_feedback") this.readTyped(kind, row, base);
    else if (kind === "reasoning" || REPLIES.has(kind)) this.readReply(kind, row, base);
    else if (kind === "deleted_api_reqs" || kind === "api_req_deleted") {
      out.add({ ...base, kind: "rewind", text: "Conversation rewound" });
      this.readUsage(fieldsOf(row), base, true);
    } else if (kind === "subagent_usage") this.readUsage(fieldsOf(row), { ...base, subagent: "subagents" }, true);
    else if (kind === "compaction") {
      if (fieldsOf(row).status === "completed") out.add({ ...base, kind, text: "Conversation compacted" });
    } else if (note) {
      if (filled(text)) out.add({ ...base, kind: note, text });
    } else if (kind.startsWith("resume_")) this.awaitsApproval = false;
    else if (!BOOKKEEPING.has(kind)) out.unknownType(kind);
  }

  private readRequest(fields: Json, base: RowBase): void {
    this.awaitsApproval = false;
    this.readUsage(fields, base);
    const failure = filled(fields.streamingFailedMessage);
    if (fields.cancelReason === "user_cancelled") this.out.add({ ...base, kind: "interruption", text: "Cancelled" });
    else if (failure) this.out.add({ ...base, kind: "error", text: failure });
  }

  private readUsage(fields: Json, base: RowBase, isTotal?: true): void {
    const spent = this.spentIn(fields);
    if (spent) this.out.add({ ...base, kind: "usage", id: `${base.id}#usage`, model: this.model, ...spent, isTotal });
  }

  private readTyped(kind: string, row: Json, base: RowBase): void {
    const text = string(row.text) ?? "";
    const images = ifAny(list(row.images).flatMap(imageAtUrl));
    // A subagent's task was written by a model.
    if (kind === "task" && base.subagent) this.out.add({ ...base, kind: "context", text });
    else if (this.awaitsApproval && filled(text)) this.out.add({ ...base, kind: "feedback", text });
    else if (filled(text) || images) this.out.add({ ...base, kind: "prompt", text, images });
  }

  private readReply(kind: string, row: Json, base: RowBase): void {
    const fields = row.type === "ask" ? fieldsOf(row) : {};
    const text = filled(string(fields.question ?? fields.response) ?? string(row.text)?.replace(/HAS_CHANGES$/, ""));
    if (text) this.out.add({ ...base, kind: kind === "reasoning" ? "thinking" : "reply", text, model: this.model });
    this.awaitsApproval = false;
  }
}
