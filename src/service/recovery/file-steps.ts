// The calls that read or wrote a file, from the transcripts.
import { agentNamed } from "../../agents/agents";
import { wholeFileRead } from "../../agents/calls/whole-file";
import { groupBy } from "../../model/collections";
import type { ToolCall } from "../../model/events";
import { pathKey } from "../../model/paths";
import type { FileStep } from "../../model/recovery/file-step";
import type { Session } from "../../model/session";
import type { AccessRow } from "../../store/accesses";
import type { Context } from "../context";
import { readEvents } from "../read-back";

export interface RecordedStep extends FileStep {
  access: AccessRow;
  session: Session;
  /** Absent if its transcript no longer has it. */
  call?: ToolCall;
}

const UNKNOWN_CHANGE = { kind: "update" } as const;

const mayHaveHappened = ({ outcome }: Pick<AccessRow, "outcome">) => outcome === "ok" || outcome === "unknown";

/** `rows` are one call's. */
function stepsOfCall(rows: [AccessRow, ...AccessRow[]], session: Session, call: ToolCall | undefined): RecordedStep[] {
  const writes = rows.filter(({ write }) => write);
  if (!call) return writes.map((access) => ({ access, session, path: access.path, change: UNKNOWN_CHANGE }));
  const agent = agentNamed(session.agent);
  const common = { session, call, dropsCarriageReturns: agent?.dropsCarriageReturns && call.toolKind !== "shell" };
  const read = writes.length === 0 ? wholeFileRead(agent, call) : undefined;
  if (read !== undefined) return [{ ...common, access: rows[0], path: rows[0].path, read }];
  const byPath = new Map(writes.map((row) => [pathKey(row.path), row]));
  return call.files.flatMap(({ path, operation, outcome = call.outcome, inferred, change }, at) => {
    const access = operation === "write" && mayHaveHappened({ outcome }) && byPath.get(pathKey(path));
    const next = call.files[at + 1];
    // A move's old name is written too, but the file goes on under the new one.
    const isOldName = next?.change?.kind === "move" && next.change.from === path && byPath.has(pathKey(next.path));
    if (!access || (isOldName && change?.kind === "delete")) return [];
    const isSummary = call.toolKind === "shell" && !inferred;
    return { ...common, access, path, isSummary, change: outcome === "ok" && change ? change : UNKNOWN_CHANGE };
  });
}

/** In the order of the accesses. Failed and rejected writes, and reads of a part, are left out. */
export function fileSteps(context: Context, accesses: readonly AccessRow[]): RecordedStep[] {
  const { catalog } = context;
  catalog.load(accesses.map(({ session }) => session));
  const byCall = groupBy(accesses.filter(mayHaveHappened), ({ event }) => event);
  const events = readEvents(context, [...byCall.keys()]);
  return [...byCall].flatMap(([row, rows]) => {
    const session = catalog.at(rows[0].session)?.session;
    const event = events.get(row);
    return session ? stepsOfCall(rows, session, event?.kind === "tool" ? event : undefined) : [];
  });
}
