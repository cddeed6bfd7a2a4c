// Puts the two records of a turn's calls together.
import type { FileTouch, ToolCall } from "../../model/events";
import { pathKey } from "../../model/paths";
import { isUnfinished } from "../cline/task-rows";
import { isoTime } from "../json";
import type { Asked } from "./asked";
import { describeCall } from "./calls";
import { addResult } from "./results";
import { type Shown, shownIn, showsCall } from "./shown-calls";
import type { Turn } from "./turns";

type Base = Pick<ToolCall, "id" | "subagent" | "model">;

/** Their rows are read as replies. */
const SPOKEN = new Set(["attempt_completion", "ask_followup_question"]);

function callOf({ name, input, timestamp, result }: Asked, base: Base, cwd: string | undefined): ToolCall {
  const described = describeCall(name, input, cwd, base.model);
  const call: ToolCall = { ...base, kind: "tool", timestamp, name, input, outcome: "unknown", ...described };
  if (result) addResult(call, result, cwd);
  return call;
}

function addDiff({ change }: FileTouch, { hunks, before }: Shown): void {
  if (!change || !hunks || change.kind === "delete") return;
  if (change.kind === "create" && change.after !== undefined) return;
  change.hunks = hunks;
  change.before = before;
  // Its diff tells which of the lines were there before.
  if (change.kind === "overwrite") change.kind = "update";
}

/** Gives each edit the diff in its row. An edit that did not apply has no row, or one without a diff. */
function addDiffs(calls: readonly ToolCall[], rows: readonly Shown[], cwd: string | undefined): void {
  const waiting = calls.flatMap((call) =>
    call.toolKind === "edit" ? call.files.filter((touch) => (touch.outcome ?? call.outcome) !== "failed") : [],
  );
  for (const row of rows.filter(({ hunks }) => hunks)) {
    const path = pathKey(describeCall(row.name, row.input, cwd, undefined).files[0]?.path ?? "");
    const at = waiting.findIndex((touch) => pathKey(touch.path) === path);
    for (const touch of at < 0 ? [] : waiting.splice(at, 1)) addDiff(touch, row);
  }
}

/** Without the model's answer, the rows tell what was asked, and the outcomes are unknown. */
export function callsOf(turn: Turn, base: Base, cwd: string | undefined): ToolCall[] {
  const rows = turn.rows.filter((row) => showsCall(row) && !isUnfinished(row)).map(shownIn);
  const asked = (turn.asked ?? rows).filter(({ name }) => !SPOKEN.has(name));
  const firstShown = rows[0]?.timestamp;
  const calls = asked.map((one, index) => {
    // The answer is saved once it is whole, which can be after its first call was shown and answered.
    const times = [one.timestamp ?? firstShown ?? isoTime(turn.rows.at(-1)?.ts), turn.asked && firstShown];
    const timestamp = times.filter(Boolean).sort()[0];
    const call = callOf(
      { ...one, timestamp },
      { ...base, id: `${base.id}#call${String(index)}@${timestamp ?? ""}` },
      cwd,
    );
    if (turn.asked && !one.result) call.unanswered = call.id;
    return call;
  });
  addDiffs(calls, rows, cwd);
  return calls;
}
