// Every kind of record, and who reads it.
import { count, filled, type Json, object, scalar } from "../json";
import { readCall, readHostedCall, readOutput } from "./call-records";
import { readCommandEnd, readMcpEnd, readPatchEnd, readSpawn } from "./effects";
import { readAgentMail, readError, readLoneOutput, readMessage, readPrompt, readReasoning } from "./messages";
import { type Reading, textEvent } from "./state";
import { readHeader, readTurnContext, readTurnStart } from "./threads";
import { readTokenCount, readUsageRecord } from "./usage";

type Read = (record: Json, reading: Reading) => void;

/** Reads a record by its `type`. The `ignored` types are of no use here, or repeat another record. */
function byType(readers: Record<string, Read>, ignored: string): (record: Json, reading: Reading, body?: Json) => void {
  const known = new Map<unknown, Read | undefined>(Object.entries(readers));
  for (const type of ignored.split(" ")) known.set(type, undefined);
  return (record, reading, body = record) => {
    if (known.has(record.type)) known.get(record.type)?.(body, reading);
    else reading.out.unknownType(record.type);
  };
}

function readAbort({ reason }: Json, reading: Reading): void {
  const text = reason === "interrupted" ? "Interrupted" : `Stopped: ${filled(reason) ?? "no reason given"}`;
  reading.out.add(textEvent("interruption", text, reading));
}

function readRollback({ num_turns: turns }: Json, reading: Reading): void {
  const many = count(turns) ?? 1;
  reading.out.add(textEvent("rewind", `Went back ${String(many)} ${many === 1 ? "turn" : "turns"}`, reading));
}

function readCompaction({ message }: Json, reading: Reading): void {
  const summary = filled(message);
  reading.out.add(textEvent("compaction", "Conversation compacted", reading));
  if (summary) reading.out.add(textEvent("context", summary, reading));
}

function readReviewStart({ user_facing_hint: hint }: Json, reading: Reading): void {
  reading.out.add(textEvent("command", `/review ${filled(hint) ?? ""}`.trim(), reading));
}

const readByType = byType(
  {
    message: readMessage,
    reasoning: readReasoning,
    agent_message: readAgentMail,
    function_call: readCall,
    custom_tool_call: readCall,
    local_shell_call: readCall,
    tool_search_call: readCall,
    function_call_output: readOutput,
    custom_tool_call_output: readOutput,
    local_shell_call_output: readOutput,
    tool_search_output: readOutput,
    web_search_call: readHostedCall,
    image_generation_call: readHostedCall,
  },
  "additional_tools ghost_snapshot compaction compaction_summary compaction_trigger context_compaction other " +
    "configuration_update",
);

/** What the model saw or said. */
export function readResponseItem(item: Json, reading: Reading): void {
  const isFromModel = item.role === "assistant" || /^reasoning$|_call$/.test(String(scalar(item.type)));
  if (isFromModel) reading.state.inheritsTotal = false;
  readByType(item, reading);
}

const readItem = byType(
  {
    UserMessage: readPrompt,
    FunctionCallOutput: readLoneOutput,
    CommandExecution: readCommandEnd,
    FileChange: readPatchEnd,
    McpToolCall: readMcpEnd,
    DynamicToolCall: readMcpEnd,
    CollabAgentToolCall: readSpawn,
    SubAgentActivity: readSpawn,
    EnteredReviewMode: readReviewStart,
  },
  "AgentMessage Reasoning Plan WebSearch ImageView ImageGeneration ContextCompaction HookPrompt Extension Sleep " +
    "ExitedReviewMode",
);

const readEvent = byType(
  {
    task_started: readTurnStart,
    turn_started: readTurnStart,
    task_complete: readError,
    turn_complete: readError,
    error: readError,
    user_message: readPrompt,
    token_count: readTokenCount,
    turn_aborted: readAbort,
    thread_rolled_back: readRollback,
    entered_review_mode: readReviewStart,
    exec_command_end: readCommandEnd,
    patch_apply_end: readPatchEnd,
    mcp_tool_call_end: readMcpEnd,
    collab_agent_spawn_end: readSpawn,
    sub_agent_activity: readSpawn,
    item_completed({ item, started_at_ms, completed_at_ms }, reading) {
      readItem({ started_at_ms, completed_at_ms, ...object(item) }, reading);
    },
    thread_name_updated({ thread_name: name }, { state, out }) {
      if (!state.inCopy) out.meta.name = filled(name);
    },
  },
  "agent_message agent_reasoning agent_reasoning_raw_content context_compacted thread_settings_applied " +
    "thread_goal_updated exited_review_mode web_search_end image_generation_end view_image_tool_call undo_completed " +
    "guardian_assessment dynamic_tool_call_request dynamic_tool_call_response collab_agent_interaction_end " +
    "collab_waiting_end collab_close_end collab_resume_end",
);

const readPayload = byType(
  {
    session_meta: readHeader,
    turn_context: readTurnContext,
    response_item: readResponseItem,
    event_msg: readEvent,
    token_usage_record: readUsageRecord,
    compacted: readCompaction,
    inter_agent_communication: readAgentMail,
  },
  "world_state inter_agent_communication_metadata dynamic_tools_updated retained_context security_risk_score " +
    "realtime_item",
);

/** What a subagent still needs of its parent's history: where the copy ends, and the total that it inherits. */
const FRAMING = new Set<unknown>(["session_meta", "turn_context", "task_started", "turn_started", "token_count"]);

export function readWrapped(record: Json, reading: Reading): void {
  const { state } = reading;
  const payload = object(record.payload);
  const ordinal = count(record.ordinal);
  if (state.ownFrom !== undefined && ordinal !== undefined) {
    if (ordinal < state.ownFrom) return;
    state.inCopy = false;
  }
  // A fork shows the history that it copied. A subagent's copy would only repeat its own session.
  if (state.subagent && state.inCopy && !FRAMING.has(payload.type ?? record.type)) return;
  readPayload(record, reading, payload);
}
