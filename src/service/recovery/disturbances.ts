// Whether anything may have changed a file between two calls that touched it.
import type { Agent } from "../../agents/agent";
import { agentNamed } from "../../agents/agents";
import { countWriters } from "../../agents/shell/writers";
import { entryOf, sumOf } from "../../model/collections";
import type { ToolCall } from "../../model/events";
import { type GitAction, isTreeAction } from "../../model/git-actions";
import { pathKey } from "../../model/paths";
import { mayUndo } from "../../model/rebuild/undo";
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

/** Gives the moments that stand between two events in this order, unless the events are not in it that way round. */
function spansIn(moments: readonly Moment[]) {
  const places = new Map(moments.map(({ row }, place) => [row, place]));
  return (from: number, to: number) => {
    const start = places.get(from);
    const end = places.get(to);
    if (start === undefined || end === undefined || end < start) return undefined;
    return moments[start]?.subagent === moments[end]?.subagent ? moments.slice(start + 1, end) : undefined;
  };
}

function courseOf({ index }: Context, session: number) {
  const moments = index.moments.ofSession(session);
  const swapsFiles = (action: GitAction) => isTreeAction(action) && (mayUndo(action) || action.kind === "unstash");
  return {
    inFile: spansIn(moments),
    inTime: spansIn(moments.toSorted((a, b) => (a.time ?? 0) - (b.time ?? 0))),
    swaps: index.gitCalls(session).filter(({ actions }) => actions.some(swapsFiles)),
  };
}

export class Disturbances {
  private readonly courses = new Map<number, ReturnType<typeof courseOf>>();

  constructor(private readonly context: Context) {}

  /** In one session, with no sign that git put another text in the file's place. */
  isSameWork({ access: from }: RecordedStep, { access: to }: RecordedStep): boolean {
    const isBetween = ({ time = 0 }: { time?: number }) => time >= (from.time ?? 0) && time <= (to.time ?? 0);
    return from.session === to.session && !this.courseOf(to.session).swaps.some(isBetween);
  }

  /** True only within one turn of one agent, where no call in between can have changed a file that it does not name. */
  isUndisturbed(earlier: RecordedStep, later: RecordedStep): boolean {
    const isOneAgent = earlier.access.source === later.access.source;
    const between = isOneAgent && isAccountedFor(earlier) && isAccountedFor(later) && this.between(earlier, later);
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
    const { inFile, inTime } = this.courseOf(to.session);
    const meanwhile = inTime(from.event, to.event)?.filter(({ source }) => source !== to.source) ?? [];
    return inFile(from.event, to.event)?.concat(meanwhile);
  }

  private courseOf(session: number) {
    return entryOf(this.courses, session, () => courseOf(this.context, session));
  }
}
