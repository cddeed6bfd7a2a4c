// A transcript is a list of numbered steps. Calls have no ids: a call's result is known only by its place.
import { count, filled, type Json, objects } from "../json";

/** A step, and for each of its calls the step that has its result. */
export interface Placed {
  step: Json;
  results: (Json | undefined)[];
}

const ABOUT_A_CALL = /problem parsing the tool call|invalid tool call/i;

export const textOf = (step: Json): string => filled(step.content) ?? filled(step.error) ?? "";

function isResult(step: Json): boolean {
  if (step.type === "ERROR_MESSAGE") return ABOUT_A_CALL.test(`${filled(step.error) ?? ""} ${textOf(step)}`);
  return step.source === "MODEL" && step.type !== "PLANNER_RESPONSE";
}

/**
 * A result can be written before its call, and a step again when it has changed. After a rewind the numbers are used
 * again, from a prompt on, so steps are put in order only between two prompts.
 */
function inOrder(steps: readonly Json[]): Json[] {
  const turns = [new Map<number, Json>()];
  let last = 0;
  for (const step of steps) {
    if (step.type === "USER_INPUT") turns.push(new Map());
    last = count(step.step_index) ?? last + 1;
    turns.at(-1)?.set(last, step);
  }
  return turns.flatMap((turn) => [...turn].sort(([a], [b]) => a - b).map(([, step]) => step));
}

/** The results are in the order of the calls. If one is missing, only their numbers tell whose the others are. */
function resultsFor(step: Json, following: readonly Json[]): Placed["results"] {
  const calls = objects(step.tool_calls);
  if (following.length === calls.length) return [...following];
  const first = (count(step.step_index) ?? NaN) + 1;
  return calls.map((_, at) => following.find((result) => result.step_index === first + at));
}

/** The steps that are no results, each with those of its calls. */
export function placed(steps: readonly Json[]): Placed[] {
  const groups: { step: Json; following: Json[] }[] = [];
  let waiting: Json[] | undefined;
  for (const step of inOrder(steps)) {
    if (isResult(step) && waiting) waiting.push(step);
    else {
      const following: Json[] = [];
      groups.push({ step, following });
      if (step.type === "PLANNER_RESPONSE") waiting = objects(step.tool_calls).length > 0 ? following : undefined;
      if (step.type === "USER_INPUT") waiting = undefined;
    }
  }
  return groups.map(({ step, following }) => ({ step, results: resultsFor(step, following) }));
}
