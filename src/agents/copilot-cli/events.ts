import type { Note } from "../../model/events";
import { filled, isObject, type Json, object, objects } from "../json";
import { identity, type Recorder } from "../recorder";
import type { Reading, State } from "./state";
import { checkVersion } from "../reading/unread";
import * as tools from "./tool-events";
import { countCompaction, countMessage, countRequest, countShutdown, noteResume } from "./usage";

const prefixed = (prefix: string, names: string) => names.split(" ").map((name) => `${prefix}.${name}`);

/** Known, and of no use here. */
const BOOKKEEPING = new Set([
  ...prefixed("assistant", "turn_start turn_end intent usage message_delta reasoning_delta streaming_delta"),
  ...prefixed("session", "info warning idle title_changed mode_changed plan_changed permissions_changed handoff"),
  ...prefixed("session", "usage_info usage_checkpoint compaction_start truncation workspace_file_changed"),
  ...prefixed("session", "snapshot_rewind remote_steerable_changed import_legacy tools_updated"),
  ...prefixed("subagent", "completed configured selected deselected"),
  ...prefixed("tool", "execution_progress execution_partial_result"),
  ...prefixed("hook", "start end"),
  ...prefixed("external_tool", "requested completed"),
  ...prefixed("session", "context_cleared mode_notice_delivered model_deselected session_limits_changed binary_asset"),
  ...prefixed("session", "schedule_created schedule_cancelled schedule_rearmed autopilot_objective_changed"),
  ...prefixed("session", "completion_receipt permission_recovery canvas.recorded canvas.removed"),
  ...prefixed("session", "fusion_route_failed fusion_resolved fusion_completed"),
  ...prefixed("assistant", "fusion_phase_completed fusion_phase_failed"),
  ...prefixed("permission", "carriedForward assentDetected contextualAuthorization"),
  ...prefixed("permission", "messageAuthorization messageAuthorizationRead messageAuthorizationDegraded"),
  "tool_search.activated",
  "system.message",
]);

function note(kind: Note["kind"], text: string | undefined, { at, out }: Reading): void {
  if (text) out.add({ kind, ...at, text });
}

function readContext(context: Json, { state, out }: Reading): void {
  const cwd = filled(context.cwd);
  if (!cwd) return;
  state.cwd = cwd;
  state.cwdSpan = [out.offset, out.length];
  if (context.pendingGitContext === true) return;
  const repository = filled(context.repository);
  const host = filled(context.repositoryHost);
  // Azure DevOps has other addresses than host/repository.
  const remote = repository && host && context.hostType !== "ado" ? `https://${host}/${repository}` : undefined;
  const [gitRoot, branch, commit] = [context.gitRoot, context.branch, context.headCommit].map(filled);
  Object.assign(out.meta, { cwd, gitRoot, repository, remote, branch: branch === "HEAD" ? undefined : branch, commit });
}

function chooseModel(value: unknown, { at, state }: Reading): void {
  const model = filled(value);
  if (model && !at.subagent) state.model = model === "auto" ? undefined : model;
}

const NEWEST_VERSION = 1;

function readRun(reading: Reading): void {
  const { data, state, out } = reading;
  checkVersion(out, data.version, NEWEST_VERSION);
  out.time(data.startTime);
  noteResume(state.ledger);
  readContext(object(data.context), reading);
  chooseModel(data.selectedModel, reading);
}

/** Senders of messages that nobody typed. */
const MACHINE_SOURCE = /^(?:agent|skill|system|autopilot|schedule|hook|thinking|jit|instruction|notification)/;
const INJECTED = /^\s*<(?:system[_-](?:notification|reminder)|skill-context|reminder)[\s>]/;

function readUser(reading: Reading): void {
  const { data, at, out } = reading;
  const text = filled(data.content)?.trim();
  const images = tools.imagesOf(data.attachments);
  const fromMachine = data.isAutopilotContinuation === true || MACHINE_SOURCE.test(filled(data.source) ?? "");
  if (at.subagent || fromMachine || INJECTED.test(text ?? "")) note("context", text, reading);
  else if (text || images) out.add({ kind: "prompt", ...at, text: text ?? "", images });
}

function readAssistant(reading: Reading): void {
  const { data, at, state, out } = reading;
  const model = filled(data.model) ?? state.model;
  const thinking = filled(data.reasoningText);
  const text = filled(data.content);
  if (thinking) out.add({ kind: "thinking", ...at, id: `${at.id}#thinking`, text: thinking, model });
  if (text) out.add({ kind: "reply", ...at, text, model });
  countMessage(data, model, at, state.ledger, out);
  for (const request of objects(data.toolRequests)) tools.openCall(request, model, reading);
}

function readReasoning({ data, at, state, out }: Reading): void {
  const text = filled(data.content);
  if (text) out.add({ kind: "thinking", ...at, text, model: state.model });
}

function readUsageRecord({ data, at, state, out }: Reading): void {
  if (isObject(data.usage)) countRequest(data.usage, filled(data.usage.model) ?? state.model, at, state.ledger, out);
}

function readShutdown({ data, at, state, out }: Reading): void {
  countShutdown(data, filled(data.currentModel), at, state.ledger, out);
}

function readCompaction(reading: Reading): void {
  const { data, at, state, out } = reading;
  if (data.success === false) note("error", filled(data.error) ?? "The conversation could not be compacted", reading);
  else note("compaction", filled(data.summaryContent) ?? "Conversation compacted", reading);
  const usage = object(data.compactionTokensUsed);
  countCompaction(usage, filled(usage.model) ?? state.model, at, state.ledger, out);
}

function readTaskComplete({ data, at, state, out }: Reading): void {
  const text = filled(data.summary);
  if (text) out.add({ kind: "reply", ...at, text, model: state.model });
}

type Read = (reading: Reading) => void;

const noting =
  (kind: Note["kind"], field: string, otherwise?: string): Read =>
  (reading) => {
    note(kind, filled(reading.data[field]) ?? otherwise, reading);
  };

const choosing =
  (field: string): Read =>
  (reading) => {
    chooseModel(reading.data[field], reading);
  };

function readContextChange(reading: Reading): void {
  readContext(reading.data, reading);
}

function readAbort(reading: Reading): void {
  const reason = filled(reading.data.reason) ?? "user";
  note("interruption", reason.startsWith("user") ? "Interrupted by the user" : `Interrupted: ${reason}`, reading);
}

const READERS = new Map<unknown, Read>([
  ["session.start", readRun],
  ["session.resume", readRun],
  ["session.context_changed", readContextChange],
  ["session.model_change", choosing("newModel")],
  ["session.auto_mode_resolved", choosing("chosenModel")],
  ["session.usage_record", readUsageRecord],
  ["session.shutdown", readShutdown],
  ["session.compaction_complete", readCompaction],
  ["session.task_complete", readTaskComplete],
  ["session.error", noting("error", "message", "A request to the model failed")],
  ["user.message", readUser],
  ["assistant.message", readAssistant],
  ["assistant.reasoning", readReasoning],
  ["tool.execution_start", tools.readStart],
  ["tool.execution_complete", tools.readComplete],
  ["tool.user_requested", tools.readUserCommand],
  ["permission.requested", tools.readAsk],
  ["permission.completed", tools.readAnswer],
  ["subagent.started", tools.readSubagentStart],
  ["subagent.failed", noting("error", "error", "The subagent failed")],
  ["skill.invoked", noting("context", "content")],
  ["system.notification", noting("context", "content")],
  ["abort", readAbort],
]);

export function readEvent(record: Json, state: State, out: Recorder, describe: Reading["describe"]): void {
  const timestamp = out.time(record.timestamp);
  const read = READERS.get(record.type);
  if (read) {
    const data = object(record.data);
    const given = filled(record.id);
    const id = given ? identity(given, timestamp) : `${timestamp ?? out.meta.sessionId ?? ""}@${String(out.offset)}`;
    const subagent = filled(record.agentId) ?? filled(data.parentToolCallId);
    out.basis = state.cwdSpan ?? [];
    read({ data, at: { id, timestamp, subagent }, state, out, describe });
  } else if (!BOOKKEEPING.has(record.type as string)) out.unknownType(record.type);
}

const CONVERSATION = new Set<unknown>(["session.start", "user.message", "assistant.message"]);
const SIDE_LOG = /[\\/]GitHub\.copilot-chat[\\/]transcripts[\\/][^\\/]+$/i;

/** Which of the two programs that use these events wrote a file, if either did. */
export function writerOf(records: readonly Json[], file: string): "cli" | "vscode" | undefined {
  if (!records.some(({ type, data }) => CONVERSATION.has(type) && isObject(data))) return undefined;
  return SIDE_LOG.test(file) || records.some(({ data }) => object(data).vscodeVersion) ? "vscode" : "cli";
}
