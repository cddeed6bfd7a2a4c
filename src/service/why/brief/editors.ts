// Who is editing a file now, apart from the session that asks.
import type { AccessRow } from "../../../store/accesses";
import type { Context } from "../../context";
import { currentEditsOf, sessionsAtWork } from "../../questions/running";
import { readMoments } from "../../read-back";

/** The call by which an agent asks. Agents put their own prefixes before the tool's name. */
export interface AskingCall {
  tool: string;
  argument: string;
}

/** No agent tells a tool which session calls it. But a session's transcript may have that call, still without a result. */
function askingSession(context: Context, { tool, argument }: AskingCall): number | undefined {
  const [only, another] = sessionsAtWork(context).filter(({ row }) => {
    const moments = context.index.moments.ofSession(row);
    const turn = moments.slice(moments.findLastIndex(({ kind, subagent }) => kind === "prompt" && !subagent) + 1);
    const waiting = turn.filter(({ name, outcome }) => outcome === "unknown" && name?.endsWith(tool));
    return readMoments(context, waiting).some(
      (event) => event.kind === "tool" && JSON.stringify(event.input ?? "").includes(JSON.stringify(argument)),
    );
  });
  return another ? undefined : only?.row;
}

/** The last edit of each, newest first. */
export function editorsOf(
  context: Context,
  file: string,
  edits: readonly AccessRow[],
  call?: AskingCall,
): { rows: AccessRow[]; knowsCaller: boolean } {
  const current = new Set(currentEditsOf(context, file).map(({ id }) => id));
  const last = new Map(edits.filter(({ id }) => current.has(id)).map((row) => [row.session, row]));
  const caller = call && last.size > 0 ? askingSession(context, call) : undefined;
  const rows = [...last.values()].filter(({ session }) => session !== caller);
  return { rows: rows.sort((a, b) => (b.time ?? 0) - (a.time ?? 0)), knowsCaller: caller !== undefined };
}
