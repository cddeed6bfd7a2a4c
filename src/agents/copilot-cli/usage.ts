// Tokens are recorded up to three times: per request, per message (output only), and as totals at each shutdown.
// The first two are counted as they come. A shutdown adds only what they left out.
import type { Usage } from "../../model/events";
import { count, type Json, object, scalar } from "../json";
import type { Recorder } from "../recorder";

const FIELDS = ["input", "cacheRead", "cacheWrite", "output"] as const;
type Counts = Pick<Usage, (typeof FIELDS)[number]>;
type ByModel = [model: string, Counts][];
type UsageHeader = Pick<Usage, "id" | "timestamp" | "subagent">;

export interface Ledger {
  /** This version of the CLI records each request. */
  isItemised?: boolean;
  /** Counted since the last shutdown. */
  counted: ByModel;
  /** When the last of those was counted. */
  countedAt?: string;
  /** What was counted, and until when, in earlier runs that ended without a shutdown. */
  crashed?: { counted: ByModel; until?: string };
  /** The output of this run's messages whose model only the shutdown will name. */
  unnamed?: Usage;
  /** One for each run whose messages no totals cover yet. Absent in a log that never has totals. */
  gaps?: { at: UsageHeader; hasEnded?: true }[];
  lastShutdown?: { totals: ByModel; since: unknown };
}

function countsOf(usage: Json): Counts {
  const [all, cacheRead, cacheWrite] = [usage.inputTokens, usage.cacheReadTokens, usage.cacheWriteTokens].map(count);
  const input = all === undefined ? undefined : Math.max(0, all - (cacheRead ?? 0) - (cacheWrite ?? 0));
  return { input, cacheRead, cacheWrite, output: count(usage.outputTokens) };
}

const countsFor = (all: ByModel, model: string) => all.find(([name]) => name === model)?.[1];
const outputOf = (all: ByModel) => all.reduce((sum, [, { output = 0 }]) => sum + output, 0);

function addTo(all: ByModel, model: string, more: Counts): void {
  const counts = countsFor(all, model) ?? {};
  if (!countsFor(all, model)) all.push([model, counts]);
  for (const field of FIELDS) counts[field] = (counts[field] ?? 0) + (more[field] ?? 0);
}

/** Takes from both what they have in common. */
function cancel(a: Counts, b: Counts = {}): void {
  for (const field of FIELDS) {
    const left = a[field];
    const right = b[field];
    if (!left || !right) continue;
    a[field] = Math.max(0, left - right);
    b[field] = Math.max(0, right - left);
  }
}

/** A message's input is unknown until totals cover it. A usage with no counts says so meanwhile. */
function openGap({ id, timestamp }: UsageHeader, { gaps }: Ledger, out: Recorder): void {
  if (!gaps || gaps.some(({ hasEnded }) => !hasEnded)) return;
  const at = { id: `${id}#gap`, timestamp };
  gaps.push({ at });
  out.add({ kind: "usage", ...at, isPartial: true });
}

/** Closes this run's gap. Those of crashed runs stay for good, unless `coversCrashed`. */
function closeGaps({ gaps }: Ledger, coversCrashed: boolean, out: Recorder): void {
  for (const { at, hasEnded } of gaps?.splice(0) ?? [])
    if (coversCrashed || !hasEnded) out.add({ kind: "usage", ...at });
}

export function countRequest(
  usage: Json,
  model: string | undefined,
  at: UsageHeader,
  ledger: Ledger,
  out: Recorder,
): void {
  const counts = countsOf(usage);
  ledger.isItemised = true;
  closeGaps(ledger, false, out);
  addTo(ledger.counted, model ?? "", counts);
  ledger.countedAt = at.timestamp;
  out.add({ kind: "usage", ...at, model, ...counts });
}

export function countMessage(
  data: Json,
  model: string | undefined,
  at: UsageHeader,
  ledger: Ledger,
  out: Recorder,
): void {
  const output = count(data.outputTokens);
  if (ledger.isItemised) return;
  openGap(at, ledger, out);
  if (output === undefined) return;
  addTo(ledger.counted, model ?? "", { output });
  ledger.countedAt = at.timestamp;
  const usage: Usage = { kind: "usage", ...at, id: `${at.id}#usage`, model, output };
  if (!model) ledger.unnamed = { ...(ledger.unnamed ?? usage), output: (ledger.unnamed?.output ?? 0) + output };
  out.add(model ? usage : { ...usage, ...ledger.unnamed });
}

/** Shutdowns leave this request out. */
export function countCompaction(
  usage: Json,
  model: string | undefined,
  at: UsageHeader,
  ledger: Ledger,
  out: Recorder,
): void {
  const counts = countsOf(usage);
  if (ledger.isItemised || counts.output === undefined) return;
  out.add({ kind: "usage", ...at, id: `${at.id}#usage`, model, ...counts });
}

export function noteResume(ledger: Ledger): void {
  for (const gap of ledger.gaps ?? []) gap.hasEnded = true;
  if (ledger.counted.length === 0) return;
  const counted = ledger.crashed?.counted ?? [];
  for (const [model, counts] of ledger.counted) addTo(counted, model, counts);
  Object.assign(ledger, { counted: [], unnamed: undefined, crashed: { counted, until: ledger.countedAt } });
}

/** Whether these totals go on from the last shutdown's, as in newer versions, or began again at zero. */
function goesOn(totals: ByModel, since: unknown, { lastShutdown: last, counted }: Ledger): boolean {
  const fell = ([model, before]: ByModel[number]) =>
    FIELDS.some((field) => (countsFor(totals, model)?.[field] ?? 0) < (before[field] ?? 0));
  if (!last || last.totals.some(fell)) return false;
  const seen = outputOf(counted);
  if (seen > 0 && seen === outputOf(totals) - outputOf(last.totals)) return true;
  return since === last.since && (seen === 0 || seen !== outputOf(totals));
}

export function countShutdown(
  data: Json,
  model: string | undefined,
  at: UsageHeader,
  ledger: Ledger,
  out: Recorder,
): void {
  const metrics = Object.entries(object(data.modelMetrics));
  const totals: ByModel = metrics.map(([name, entry]) => [name, countsOf(object(object(entry).usage))]);
  if (totals.length === 0) return;
  const since = data.sessionStartTime;
  const { counted, crashed, unnamed, lastShutdown } = ledger;
  const earlier = goesOn(totals, since, ledger) ? (lastShutdown?.totals ?? []) : [];
  // A run that counts from its own start does not cover a crashed one before it.
  const startsAfresh = Number(scalar(since)) > Date.parse(crashed?.until ?? "");
  if (crashed && !startsAfresh) for (const [name, counts] of crashed.counted) addTo(counted, name, counts);

  const left = structuredClone(totals);
  for (const covered of [earlier, counted]) for (const [name, counts] of left) cancel(counts, countsFor(covered, name));
  // A message's model can be unknown, or go by another name in the totals.
  for (const [, counts] of left) for (const [, surplus] of counted) cancel(counts, surplus);

  closeGaps(ledger, crashed !== undefined && !startsAfresh && outputOf(counted) === 0, out);
  if (unnamed) out.add({ ...unnamed, model: totals.length === 1 ? totals[0]?.[0] : model });
  for (const [name, counts] of left) {
    if (!FIELDS.some((field) => counts[field])) continue;
    out.add({ kind: "usage", ...at, id: `${at.id}#${name}`, model: name, ...counts, isTotal: true });
  }
  Object.assign(ledger, { counted: [], unnamed: undefined, crashed: undefined, lastShutdown: { totals, since } });
}
