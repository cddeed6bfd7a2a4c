// Where a session's time went, in equal slices.
import { isToldInDetail, isToolAtWork } from "../analytics/time-split";
import { groupBy } from "../collections";
import { eventIdOf } from "../indexed";
import type { Moment } from "./order";
import { type Mark, marksOf } from "./outline";

/** `model` is the time between calls; `waiting` is the time before a prompt, in a call that waited for the user, and any long silence. */
export type Activity = "model" | "read" | "edit" | "shell" | "subagent" | "other" | "waiting";

export interface Slice {
  /** What took most of it. */
  activity: Activity;
  /** The first event that began in it, else the one that was under way. */
  eventId: string;
  time?: number;
  /** The first event of each kind that began in it. */
  marks: Partial<Record<Mark, string>>;
}

export interface Overview {
  slices: Slice[];
  /** Milliseconds, the largest first. */
  spent: [Activity, number][];
}

const SLICES = 200;
const LONGEST_THOUGHT_MS = 15 * 60_000;
/** A wait is drawn no longer than this share of the work, or a night's break would fill the strip. */
const LONGEST_DRAWN_WAIT = 0.02;
/** This share is spread evenly, so that events without a time have a place too. */
const EVEN_SHARE = 0.05;

type Stretch = [activity: Activity, ms: number];

/** Each event with what went on from it until the next. Calls that overlap count once. */
function stretchesOf(moments: readonly Moment[], questionTools: ReadonlySet<string>): Stretch[][] {
  const conversations = groupBy(moments, ({ subagent }) => subagent);
  let heldUntil = 0;
  let clock: number | undefined;
  let busy: { activity: Activity; until: number } | undefined;
  return moments.map((moment, i) => {
    const { time, toolKind, durationMs, inherited } = moment;
    if (inherited) return [];
    if (time !== undefined) clock = Math.max(clock ?? time, time);
    if (clock === undefined) return [];
    const inSubagent = moment.subagent !== undefined;
    if (toolKind && durationMs !== undefined && !isToldInDetail(moment, conversations)) {
      const until = clock + durationMs;
      const activity = inSubagent ? "subagent" : toolKind === "search" ? "read" : toolKind;
      if (!isToolAtWork(moment, questionTools)) heldUntil = Math.max(heldUntil, until);
      else if (until > (busy?.until ?? 0)) busy = { activity, until };
    }
    const next = moments[i + 1];
    const gap = Math.max(0, (next ? (next.time ?? clock) : Math.max(busy?.until ?? 0, heldUntil)) - clock);
    const working = Math.min(gap, Math.max(0, (busy?.until ?? 0) - clock));
    // An event that comes while a call is still held shows that something else was at work.
    const held = heldUntil <= clock + gap ? Math.max(0, heldUntil - clock - working) : 0;
    const rest = gap - working - held;
    const waits = (next && marksOf(next).includes("prompt")) || rest > LONGEST_THOUGHT_MS;
    return [
      [busy?.activity ?? "other", working],
      ["waiting", held],
      [waits ? "waiting" : inSubagent ? "subagent" : "model", rest],
    ];
  });
}

const add = (sums: Map<Activity, number>, activity: Activity, ms: number) =>
  sums.set(activity, (sums.get(activity) ?? 0) + ms);
const largestFirst = (sums: Map<Activity, number>) => [...sums].filter(([, ms]) => ms > 0).sort((a, b) => b[1] - a[1]);
const total = (stretches: Iterable<Stretch>) => [...stretches].reduce((sum, [, ms]) => sum + ms, 0);

/** Takes the events in time order, and also gives the slice in which each began. */
export function overviewOf(
  moments: readonly Moment[],
  questionTools: ReadonlySet<string>,
): { overview: Overview; places: Map<Moment, number> } {
  const real = stretchesOf(moments, questionTools);
  const spent = new Map<Activity, number>();
  for (const stretches of real) for (const [activity, ms] of stretches) add(spent, activity, ms);
  const work = Math.max(1, total(spent) - (spent.get("waiting") ?? 0));
  const drawn = real.map((stretches, i): Stretch[] => [
    [moments[i]?.inherited ? "waiting" : "model", (work * EVEN_SHARE) / moments.length],
    ...stretches.map(([is, ms]): Stretch => [is, is === "waiting" ? Math.min(ms, work * LONGEST_DRAWN_WAIT) : ms]),
  ]);
  const width = drawn.reduce((sum, stretches) => sum + total(stretches), 0) / SLICES;

  const slices: (Omit<Slice, "activity"> & { shares: Map<Activity, number>; isBegun?: boolean })[] = [];
  const places = new Map<Moment, number>();
  let at = 0;
  moments.forEach((moment, i) => {
    const begun = () => ({ eventId: eventIdOf(moment.key), time: moment.time });
    const sliceAt = (index: number) => (slices[index] ??= { ...begun(), marks: {}, shares: new Map() });
    const place = Math.min(SLICES - 1, Math.floor(at));
    const slice = sliceAt(place);
    places.set(moment, place);
    if (!slice.isBegun) Object.assign(slice, begun(), { isBegun: true });
    for (const mark of marksOf(moment)) slice.marks[mark] ??= eventIdOf(moment.key);
    for (const [activity, ms] of drawn[i] ?? []) {
      const end = at + ms / width;
      for (let index = Math.floor(at); index < Math.min(end, SLICES); index++) {
        add(sliceAt(index).shares, activity, Math.min(end, index + 1) - Math.max(at, index));
      }
      at = end;
    }
  });
  const finished = slices.map(({ eventId, time, marks, shares }) => {
    return { eventId, time, marks, activity: largestFirst(shares)[0]?.[0] ?? "model" };
  });
  return { overview: { slices: finished, spent: largestFirst(spent) }, places };
}
