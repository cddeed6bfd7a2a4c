// Whether anything may have changed a file between two calls that touched it.
import type { Agent } from "../../agents/agent";
import { agentNamed } from "../../agents/agents";
import { countWriters } from "../../agents/shell/writers";
import { entryOf, sumOf } from "../../model/collections";
import type { ToolCall } from "../../model/events";
import { pathKey } from "../../model/paths";
import type { Moment } from "../../model/timeline/order";
import type { Context } from "../context";
import { readEvents } from "../read-back";
import type { RecordedStep } from "./file-steps";

/** Every other kind gives the person a turn, or hides what happened. */
const PASSING = new Set<Moment["kind"]>(["reply", "thinking", "context", "compaction"]);

function writersOf({ scripts, toolKind }: ToolCall): number {
  if (scripts) return sumOf(scripts, ({ text }) => countWriters(text));
  return toolKind === "shell" ? Infinity : 0;
}

/** Whether the call's commands did nothing but what is known of them: the writes of this file. */
function isAccountedFor({ call, path }: RecordedStep): boolean {
  const writes = call?.files.filter(
    (touch) => touch.operation === "write" && touch.inferred && pathKey(touch.path) === pathKey(path),
  );
  return !!call && writersOf(call) <= (writes?.length ?? 0);
}

/** Whether the index alone tells that it may have changed any file. */
function isOpaque({ kind, toolKind, name = "", writes }: Moment, agent: Agent | undefined): boolean {
  if (kind !== "tool") return !PASSING.has(kind);
  if (toolKind === "edit") return !writes;
  return toolKind !== "read" && toolKind !== "search" && toolKind !== "shell" && !agent?.harmlessTools?.includes(name);
}

export class Disturbances {
  private readonly moments = new Map<
    number,
    { all: Moment[]; places: Map<number, number>; hasSeveralFiles: boolean }
  >();

  constructor(private readonly context: Context) {}

  /** True only within one turn of one agent, where no call in between can have changed a file that it does not name. */
  isUndisturbed(earlier: RecordedStep, later: RecordedStep): boolean {
    if (earlier.access.source !== later.access.source || !isAccountedFor(earlier) || !isAccountedFor(later))
      return false;
    const between = this.between(earlier, later);
    const agent = agentNamed(later.session.agent);
    if (!between || between.some((moment) => isOpaque(moment, agent))) return false;
    const rows = between.filter(({ toolKind }) => toolKind === "shell" || toolKind === "edit").map(({ row }) => row);
    const calls = readEvents(this.context, rows);
    return rows.every((row) => {
      const call = calls.get(row);
      return call?.kind === "tool" && (call.outcome === "rejected" || writersOf(call) === 0);
    });
  }

  /** With what the session's other files, which are its subagents', record for that time. */
  private between({ access: from }: RecordedStep, { access: to }: RecordedStep): Moment[] | undefined {
    const { all, places, hasSeveralFiles } = entryOf(this.moments, to.session, () => {
      const moments = this.context.index.moments.ofSession(to.session);
      return {
        all: moments,
        places: new Map(moments.map(({ row }, place) => [row, place])),
        hasSeveralFiles: moments.at(0)?.source !== moments.at(-1)?.source,
      };
    });
    const [start, end] = [places.get(from.event), places.get(to.event)];
    if (start === undefined || end === undefined || end < start) return undefined;
    if (all[start]?.subagent !== all[end]?.subagent) return undefined;
    const isMeanwhile = ({ source, time }: Moment) =>
      source !== to.source && time !== undefined && time > (from.time ?? 0) && time < (to.time ?? Infinity);
    return [...all.slice(start + 1, end), ...(hasSeveralFiles ? all.filter(isMeanwhile) : [])];
  }
}
