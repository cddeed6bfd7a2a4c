// What a call's output says in an agent's own layout becomes fields that mean the same for all. It is done after any
// reader, since agents borrow each other's layouts, and a shared file or one of Entire's can hold any agent's.
import type { ToolCall } from "../../model/events";
import { lineNumberMarkIn } from "./line-numbers";
import { questionAnswers } from "./question-answers";

/** Changes the call in place. */
export function annotate(call: ToolCall): void {
  if (!call.output) return;
  const mark = call.toolKind === "read" ? lineNumberMarkIn(call.output) : undefined;
  if (mark) call.lineNumberMark = mark;
  const answers = questionAnswers(call);
  if (answers.length > 0) call.answers ??= answers;
}
