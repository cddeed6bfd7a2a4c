// The rows and the conversation share no ids. Both have times, which tell the request that each belongs to.
import { textsOf } from "../cline/task-answers";
import { fieldsOf, isRequest } from "../cline/task-rows";
import { count, type Json, string } from "../json";
import { type Asked, askedIn } from "./asked";

/** One request to the model, and all that follows until the next. */
export interface Turn {
  /** The place of its first row among all. */
  start: number;
  rows: Json[];
  model?: string;
  /** The calls in the model's answer. Absent if the conversation does not have that answer, or no longer. */
  asked?: Asked[];
}

function modelIn(texts: readonly string[]): string | undefined {
  const details = texts.findLast((text) => text.includes("<environment_details>")) ?? "";
  return /^<model>(.+)<\/model>$/m.exec(details.slice(details.lastIndexOf("<environment_details>")))?.[1];
}

export function turnsOf(rows: readonly Json[], history: readonly Json[]): Turn[] {
  // The first holds what comes before any request.
  const turns: Turn[] = [{ start: 0, rows: [] }];
  for (const [start, row] of rows.entries()) {
    if (isRequest(row)) turns.push({ start, rows: [], model: modelIn([string(fieldsOf(row).request) ?? ""]) });
    turns.at(-1)?.rows.push(row);
  }
  let at = 0;
  let model: string | undefined;
  for (const [index, message] of history.entries()) {
    if (message.isSummary === true || message.isTruncationMarker === true) continue;
    if (message.role === "user") model = modelIn(textsOf(message.content)) ?? model;
    if (message.role !== "assistant") continue;
    const time = count(message.ts);
    // The oldest messages have no times, and can only be counted.
    if (time === undefined) at = Math.min(at + 1, turns.length - 1);
    else while ((count(turns[at + 1]?.rows[0]?.ts) ?? Infinity) <= time) at++;
    const turn = turns[at];
    if (!turn) continue;
    turn.model = model ?? turn.model;
    (turn.asked ??= []).push(...askedIn(history, index));
  }
  // A request that failed has no answer.
  let last = turns.find((turn) => turn.model)?.model ?? model;
  for (const turn of turns) last = turn.model ??= last;
  return turns;
}
