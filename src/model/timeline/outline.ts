// The shape of a timeline: every row and what it folds, without any text.
import { isSaid, type SessionEvent, type ToolKind } from "../events";
import { eventIdOf } from "../indexed";
import type { Branch, Moment } from "./order";

/** What a row is drawn as. */
export type Tone = Exclude<SessionEvent["kind"], "tool"> | ToolKind;

export interface EventNode {
  id: string;
  tone: Tone;
  marks?: Mark[];
  /** The index of the overview's slice that holds this node. */
  slice?: number;
  /** The work of the subagent that it started. */
  children?: OutlineNode[];
}

export interface GroupNode {
  id: string;
  group: "reads" | "context" | "subagent";
  children: OutlineNode[];
  durationMs?: number;
}

export interface DividerNode {
  id: string;
  /** `inherited` and `own` begin a stretch of such history. */
  divider: "inherited" | "own" | "pause";
  durationMs?: number;
  children?: undefined;
}

export type OutlineNode = EventNode | GroupNode | DividerNode;

export const MARKS = ["prompt", "edit", "error"] as const;
export type Mark = (typeof MARKS)[number];

const SHORTEST_RUN = { reads: 3, context: 2 };
const SHORTEST_PAUSE_MS = 15 * 60_000;

export function marksOf({ kind, toolKind, outcome, writes }: Moment): Mark[] {
  const marks: Mark[] = [];
  if (isSaid(kind)) marks.push("prompt");
  if (writes || toolKind === "edit") marks.push("edit");
  if (kind === "error" || outcome === "failed") marks.push("error");
  return marks;
}

type SliceOf = (moment: Moment) => number | undefined;

export function eventNode(moment: Moment, sliceOf?: SliceOf): EventNode {
  const { key, kind, toolKind = "other" } = moment;
  const node: EventNode = { id: eventIdOf(key), tone: kind === "tool" ? toolKind : kind, slice: sliceOf?.(moment) };
  const marks = marksOf(moment);
  if (marks.length > 0) node.marks = marks;
  return node;
}

/** A read that went wrong stays in sight. */
function runOf({ kind, toolKind, outcome, writes }: Moment): "reads" | "context" | undefined {
  if (kind === "context") return "context";
  const isRead = (toolKind === "read" || toolKind === "search") && !writes;
  return isRead && outcome !== "failed" && outcome !== "rejected" ? "reads" : undefined;
}

function dividerBetween(before: Moment | undefined, moment: Moment): DividerNode | undefined {
  const id = () => `divider:${eventIdOf(moment.key)}`;
  if (moment.inherited !== (before?.inherited ?? false)) {
    return { id: id(), divider: moment.inherited ? "inherited" : "own" };
  }
  if (before?.time === undefined || moment.time === undefined) return undefined;
  const durationMs = moment.time - before.time - (before.durationMs ?? 0);
  return durationMs >= SHORTEST_PAUSE_MS ? { id: id(), divider: "pause", durationMs } : undefined;
}

/** A group is named after its first event, so it keeps its id as the session grows. */
export function outlineOf(branches: readonly Branch[], sliceOf?: SliceOf): OutlineNode[] {
  const nodes: OutlineNode[] = [];
  let run: { group: "reads" | "context"; children: EventNode[]; durationMs?: number } | undefined;
  let before: Moment | undefined;

  function endRun() {
    if (run && run.children.length >= SHORTEST_RUN[run.group]) {
      nodes.push({ id: `${run.group}:${run.children[0]?.id ?? ""}`, ...run });
    } else if (run) nodes.push(...run.children);
    run = undefined;
  }

  for (const { moment, children: inner } of branches) {
    const children = inner?.length ? outlineOf(inner, sliceOf) : undefined;
    if (!moment) {
      endRun();
      if (children) nodes.push({ id: `subagent:${children[0]?.id ?? ""}`, group: "subagent", children });
      continue;
    }
    const divider = dividerBetween(before, moment);
    const group = runOf(moment);
    const node = eventNode(moment, sliceOf);
    before = moment;
    if (divider || group !== run?.group) endRun();
    if (divider) nodes.push(divider);
    if (group && !children) {
      (run ??= { group, children: [] }).children.push(node);
      if (moment.durationMs !== undefined) run.durationMs = (run.durationMs ?? 0) + moment.durationMs;
    } else {
      endRun();
      nodes.push(children ? { ...node, children } : node);
    }
  }
  endRun();
  return nodes;
}

/** The events at and below these nodes, in reading order. */
export function eventNodes(nodes: readonly OutlineNode[], into: EventNode[] = []): EventNode[] {
  for (const node of nodes) {
    if ("tone" in node) into.push(node);
    if (node.children) eventNodes(node.children, into);
  }
  return into;
}
