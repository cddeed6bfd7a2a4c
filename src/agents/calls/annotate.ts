// What a call's output says in an agent's own layout becomes fields that mean the same for all. It is done after any
// reader, since agents borrow each other's layouts, and a shared file or one of Entire's can hold any agent's.
import type { ToolCall } from "../../model/events";
import { AGENTS } from "../agents";
import { lineNumberMarkIn } from "./line-numbers";
import { questionAnswers } from "./question-answers";

const CANCELLED_OUTPUTS = AGENTS.flatMap(({ cancelledOutput }) => cancelledOutput ?? []);

/** Changes the call in place. */
export function annotate(call: ToolCall): void {
  const { output } = call;
  if (!output) return;
  if (CANCELLED_OUTPUTS.some((pattern) => pattern.test(output))) call.isCancelled = true;
  const mark = call.toolKind === "read" ? lineNumberMarkIn(output) : undefined;
  if (mark) call.lineNumberMark = mark;
  const answers = questionAnswers(call);
  if (answers.length > 0) call.answers ??= answers;
}
