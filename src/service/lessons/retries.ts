// A command that failed, and the changed one that worked soon after it.
import { failureOf } from "../../agents/calls/failures";
import { groupBy } from "../../model/collections";
import { parseIndexed } from "../../model/errors";
import type { SessionEvent, ToolCall } from "../../model/events";
import type { Failure } from "../../model/facts";
import { isRetryOf, type NamedRetry } from "../../model/lessons/failing-commands";
import { FEWEST_SESSIONS } from "../../model/lessons/lesson";
import type { Step } from "../../model/lessons/remarks";
import type { Context } from "../context";
import { readEvents } from "../read-back";

export interface FailedCommand {
  step: Step;
  failure: Failure;
  /** The commands that the same agent ran next. */
  next: Step[];
}

/** The command did its job, which is to find these. */
const FINDINGS = new Set(["Tests failed", "Lint or format errors", "CI checks failed", "Merge conflict"]);
const UNNAMED = new Set(["Other error", "Failed with no message"]);
const MOST_TRIES = 4;
/** A longer one is a program, which nobody would write down. */
const LONGEST_COMMAND = 1000;
/** After these, the exit status is another command's. */
const HIDES_STATUS = /[|;\n]/;

/** After an edit or a word from the person, a command may work for another reason. */
function commandsAfter(steps: readonly Step[], at: number): Step[] {
  const next: Step[] = [];
  for (let later = at + 1; later < steps.length && next.length < MOST_TRIES; later++) {
    const step = steps[later];
    if (!step || step.facts.toolKind === "edit" || step.facts.kind === "prompt") break;
    if (step.facts.toolKind === "shell" && step.facts.subagent === steps[at]?.facts.subagent) next.push(step);
  }
  return next;
}

export const failedCommandsOf = (steps: readonly Step[]): FailedCommand[] =>
  steps.flatMap((step, at) => {
    const { toolKind, failure } = step.facts;
    if (toolKind !== "shell" || failure === undefined) return [];
    return { step, failure: parseIndexed(failure) as Failure, next: commandsAfter(steps, at) };
  });

const asCall = (event: SessionEvent | undefined) => (event?.kind === "tool" ? event : undefined);

function commandOf(call: ToolCall | undefined): string | undefined {
  const text = call?.scripts?.map((script) => script.text).join("\n") ?? call?.target;
  return text && text.length <= LONGEST_COMMAND ? text.trim() : undefined;
}

function hasWorked(call: ToolCall, command: string, error: string): boolean {
  if (call.outcome !== "ok" || call.output?.includes(error)) return false;
  if (!HIDES_STATUS.test(command)) return true;
  const [, cause = "", line = ""] = failureOf({ ...call, outcome: "failed" }) ?? [];
  return UNNAMED.has(cause) && !/\b(?:error|fatal|failed)\b/i.test(line);
}

function retryOf(context: Context, { step, failure: [name, cause, error], next }: FailedCommand): NamedRetry[] {
  const events = readEvents(
    context,
    [step, ...next].map(({ row }) => row),
  );
  const failed = commandOf(asCall(events.get(step.row)));
  if (!failed) return [];
  for (const { row, moment } of next) {
    const call = asCall(events.get(row));
    const worked = commandOf(call);
    if (!call || !worked) continue;
    // It works unchanged, so the fault was elsewhere.
    if (worked === failed && call.outcome === "ok") break;
    if (isRetryOf(name, failed, worked) && hasWorked(call, worked, error))
      return [{ name, cause, retry: { ...step.moment, failed, error, worked, workedEventId: moment.eventId } }];
    if (call.files.some(({ operation }) => operation === "write")) break;
  }
  return [];
}

/** Only those that could recur are read from their transcripts. */
export function retriesOf(context: Context, failed: readonly FailedCommand[]): NamedRetry[] {
  const mended = failed.filter(
    ({ failure: [, cause, error], next }) =>
      error !== "" && !FINDINGS.has(cause) && next.some(({ facts }) => facts.outcome === "ok"),
  );
  return [...groupBy(mended, ({ failure: [name, cause] }) => `${name}\n${cause}`).values()]
    .filter((group) => new Set(group.map(({ step }) => step.moment.sessionId)).size >= FEWEST_SESSIONS)
    .flatMap((group) => group.flatMap((one) => retryOf(context, one)));
}
