// A task of Roo Code, or of an extension made from it. What was said and spent is in the rows of its chat view, as in a
// classic task of Cline. Its calls are in the conversation with the model.
import path from "node:path";
import type { Machine, WholeFormat } from "../agent";
import { textsOf } from "../cline/task-answers";
import {
  fieldsOf,
  historyOf,
  isRequest,
  isTaskFile,
  isUnfinished,
  kindOf,
  opensWithRow,
  type RowBase,
  RowReader,
  taskIdOf,
} from "../cline/task-rows";
import { describeWorkspace } from "../cline/task-workspace";
import { lessCache, spentInRow } from "../cline/usage";
import { editorUserFolders } from "../editors";
import { filled, type Json, object, objects, parseDocument, string } from "../json";
import type { Files } from "../reading/bytes";
import { readRow, topmost } from "../reading/rows";
import type { Recorder } from "../recorder";
import { showsCall } from "./shown-calls";
import { type Turn, turnsOf } from "./turns";
import { callsOf } from "./turn-calls";

/** Known, and either of no use here or repeated in a call's result. */
const BOOKKEEPING = new Set(
  (
    "checkpoint_saved api_req_retry_delayed api_req_rate_limit_wait subtask_result rooignore_error image tool " +
    "codebase_search_result user_edit_todos too_many_tools_warning mode_switch_compatibility_warning browser_action " +
    "browser_session_status condense_context_error payment_required_prompt invalid_model checkpoint_restore"
  ).split(" "),
);

const itemOf = (file: string) => path.join(path.dirname(file), "history_item.json");
const sideFiles = (file: string) => [historyOf(file), itemOf(file)];

/** Versions before November 2025 left the cache out of the input for some providers. That is then far the smaller. */
function spentIn(fields: Json) {
  const spent = spentInRow(fields);
  return spent && lessCache(spent);
}

function readOwnRow(kind: string, row: Json, base: RowBase, rows: RowReader, out: Recorder): void {
  if (kind === "condense_context") {
    const { summary, cost } = object(row.contextCondense);
    out.add({ ...base, kind: "compaction", text: filled(summary) ?? "Conversation compacted" });
    const spent = spentInRow({ cost });
    if (spent) out.add({ ...base, kind: "usage", id: `${base.id}#usage`, ...spent });
  } else if (kind === "sliding_window_truncation") {
    out.add({ ...base, kind: "compaction", text: "Earlier messages dropped" });
  } else if (showsCall(row)) rows.awaitsApproval = true;
  else if (!BOOKKEEPING.has(kind)) rows.read(kind, row, base);
}

function readTurn(turn: Turn, taskId: string, rows: RowReader, out: Recorder): void {
  const subagent = out.meta.isSubagent ? taskId : undefined;
  const calls = callsOf(turn, { id: `${taskId}#${String(turn.start)}`, subagent, model: turn.model }, out.meta.cwd);
  const addCallsUntil = (time: string | undefined) => {
    const later = calls.findIndex(({ timestamp = "" }) => time !== undefined && timestamp > time);
    for (const call of calls.splice(0, later < 0 ? calls.length : later)) {
      out.time(call.timestamp);
      readRow(out, `call ${call.name}`, () => {
        out.add(call);
      });
    }
  };
  rows.model = turn.model;
  for (const [offset, row] of turn.rows.entries()) {
    const index = turn.start + offset;
    const timestamp = out.time(row.ts);
    if (timestamp && !isRequest(row) && index > 0) addCallsUntil(timestamp);
    // After a rewind another row has this place.
    const base = { id: `${taskId}#${String(index)}@${timestamp ?? ""}`, timestamp, subagent };
    if (!isUnfinished(row)) readOwnRow(kindOf(row, index), row, base, rows, out);
  }
  addCallsUntil(undefined);
}

/** The task's own sums stand in where no row has any figures. */
function readTotal(item: Json, taskId: string, out: Recorder): void {
  const spent = spentIn({ ...item, cost: item.totalCost });
  if (!spent || [...out.recorded.values()].some(({ event }) => event.kind === "usage")) return;
  const { endTime: timestamp, isSubagent, models } = out.meta;
  const subagent = isSubagent ? taskId : undefined;
  const model = models?.length === 1 ? models[0] : undefined;
  out.add({ kind: "usage", id: `${taskId}#total`, timestamp, subagent, model, ...spent, isTotal: true });
}

/** The task that the person began. A subtask is its subagent. */
function rootOf(file: string, id: string, item: Json, files: Files): string {
  const itemNamed = (task: string) =>
    task === id ? item : object(files.sideJson(path.join(file, "..", "..", path.basename(task), "history_item.json")));
  return filled(item.rootTaskId) ?? topmost(id, (task) => filled(itemNamed(task).parentTaskId));
}

function readTask(file: string, files: Files, out: Recorder): void {
  const { meta } = out;
  const rows = objects(parseDocument(files.text(file)));
  const conversation = files.sideJson(historyOf(file));
  if (!conversation && files.exists(historyOf(file)))
    out.warn("its conversation is unreadable, so no call has a result");
  const history = objects(conversation);
  const item = object(files.sideJson(itemOf(file)));
  const id = filled(item.id) ?? taskIdOf(file, rows);
  meta.sessionId = rootOf(file, id, item, files);
  if (meta.sessionId !== id) meta.isSubagent = true;
  describeWorkspace([string(fieldsOf(rows.find(isRequest)).request), ...textsOf(history[0]?.content)].join("\n"), meta);
  meta.cwd ??= filled(item.workspace);
  const reader = new RowReader(out, spentIn);
  for (const turn of turnsOf(rows, history)) readTurn(turn, id, reader, out);
  readTotal(item, id, out);
}

/** Where the extensions with these ids keep their tasks. */
export const taskFolders = (machine: Machine, extensions: readonly string[]): string[] =>
  editorUserFolders(machine).flatMap((user) => extensions.map((id) => path.join(user, "globalStorage", id, "tasks")));

/** The tasks of the extensions with these ids. One that is not in an extension's folder must have one of the `marks`. */
export function taskFormatOf(name: string, extensions: readonly string[], marks?: RegExp): WholeFormat {
  return {
    name,
    version: 1,
    owns: isTaskFile,
    recognises(opening, file) {
      const extension = /[\\/]([\w-]+\.[\w-]+)[\\/]tasks[\\/][^\\/]+[\\/][^\\/]+$/.exec(file)?.[1]?.toLowerCase();
      if (!opensWithRow(opening)) return false;
      if (extension && extensions.includes(extension)) return true;
      return !/[\\/]globalStorage[\\/]/i.test(file) && marks?.test(opening.text) === true;
    },
    isSigned: () => true,
    sideFiles,
    read({ path: file, files }, out) {
      readTask(file, files, out);
    },
  };
}
