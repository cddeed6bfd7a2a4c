// A task of the classic extension: the rows of its chat view, read together with what was sent to the model.
import { messageOf } from "../../model/errors";
import type { ToolCall } from "../../model/events";
import type { WholeFormat } from "../agent";
import { count, filled, type Json, object, objects, parseDocument, scalar, string } from "../json";
import type { Recorder } from "../recorder";
import { type Answer, answersInHistory, answersInRequest, textsOf } from "./task-answers";
import { answerCall, type Base, callInRow, failedCall } from "./task-calls";
import {
  fieldsOf,
  historyOf,
  isRequest,
  isTaskFile,
  isUnfinished,
  kindOf,
  opensWithRow,
  RowReader,
  taskIdOf,
} from "./task-rows";
import { describeWorkspace, listedTask, modelChanges, taskRecords } from "./task-workspace";
import { spentInRow } from "./usage";

class TaskReader {
  private readonly rows: RowReader;
  /** The calls since the last request, each with whether it needed no approval. */
  private calls: [ToolCall, boolean][] = [];
  private requests = 0;
  /** The place in the history of what the last request sent. */
  private sent = -1;
  private readonly userMessages: number[];

  constructor(
    private readonly history: Json[],
    private readonly modelAt: (time: number) => string | undefined,
    private readonly out: Recorder,
  ) {
    this.rows = new RowReader(out, spentInRow);
    this.userMessages = history.flatMap(({ role }, index) => (role === "user" ? index : []));
  }

  read(rows: Json[]): void {
    let base: Base = { id: "" };
    for (const [index, row] of rows.entries()) {
      this.rows.model = filled(object(row.modelInfo).modelId) ?? this.modelAt(count(row.ts) ?? 0) ?? this.rows.model;
      base = { id: `${this.out.meta.sessionId ?? ""}#${String(index)}`, timestamp: this.out.time(row.ts) };
      if (isUnfinished(row)) continue;
      if (isRequest(row)) this.readAnswers(row, base);
      this.readRow(kindOf(row, index), row, base);
    }
    this.settle(this.answersAt(this.userMessages.find((index) => index > this.sent)), base, false);
  }

  private answersAt(index: number | undefined): Answer[] {
    return index === undefined ? [] : answersInHistory(this.history, index);
  }

  private readAnswers(row: Json, base: Base): void {
    const fields = fieldsOf(row);
    // The row is made just before its message joins the history. Older rows can only be counted.
    const before = row.conversationHistoryIndex;
    this.sent = typeof before === "number" ? before + 1 : (this.userMessages[this.requests] ?? Infinity);
    this.requests++;
    const kept = this.answersAt(this.sent);
    const shown = answersInRequest(string(fields.request) ?? "");
    const prefersKept = kept.length > 0 && (typeof before === "number" || shown.length === 0);
    this.settle(prefersKept ? kept : shown, base, true);
  }

  private settle(answers: Answer[], base: Base, wentOn: boolean): void {
    const { cwd } = this.out.meta;
    for (const [call, wasAllowed] of this.calls.splice(0)) {
      if (answerCall(call, answers, cwd)) continue;
      // A file tool that fails has no row. A command has one whatever comes of it.
      if (wasAllowed && wentOn && (call.toolKind === "edit" || call.toolKind === "read")) call.outcome = "ok";
      else if (!wentOn) call.unanswered = call.id;
    }
    for (const [index, answer] of answers.entries()) {
      const own = { ...base, id: `${base.id}#${String(wentOn)}${String(index)}`, model: this.rows.model };
      for (const call of failedCall(answer, own, cwd)) this.add(call);
    }
  }

  private add(call: ToolCall): void {
    try {
      this.out.add(call);
    } catch (error) {
      this.out.warn(`call ${call.id}: ${messageOf(error)}`);
    }
  }

  private readRow(kind: string, row: Json, base: Base): void {
    const { out, rows } = this;
    const call = callInRow(kind, string(row.text) ?? "", { ...base, model: rows.model }, out.meta.cwd);
    // An edit that was cut off is undone, so being allowed no longer means that it was made.
    if (kind.startsWith("resume_")) for (const pending of this.calls) pending[1] = false;
    if (!call) rows.read(kind, row, base);
    else if (call.name === "summarize_task") {
      out.add({ ...base, kind: "compaction", text: filled(fieldsOf(row).content) ?? "Conversation compacted" });
    } else {
      this.add(call);
      this.calls.push([call, row.type === "say"]);
      rows.awaitsApproval = row.type === "ask";
    }
  }
}

export const taskFormat: WholeFormat = {
  name: "cline-task",
  version: 1,
  owns: isTaskFile,
  recognises: opensWithRow,
  sideFiles: (file) => [historyOf(file)],
  keptWith: (file) => [historyOf(file), ...taskRecords(file)],

  read({ path: file, files }, out) {
    const { meta } = out;
    const rows = objects(parseDocument(files.text(file)));
    const history = objects(files.sideJson(historyOf(file)));
    const id = (meta.sessionId = taskIdOf(file, rows));
    const opening = textsOf(history[0]?.content);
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
