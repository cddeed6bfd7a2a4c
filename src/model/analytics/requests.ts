// Which time, branch and model each event counts for. It is one of each, so periods, branches and models add up to the whole.
import type { Facts } from "../facts";
import type { Session } from "../session";

/** Chooses requests, and the events that belong to them. Times are milliseconds since 1970, and both ends count. */
export interface RequestFilter {
  since?: number;
  until?: number;
  /** Whole names, as `models` are. */
  branches?: readonly string[];
  models?: readonly string[];
}

/** What a session's events count for where they do not say. */
export type SessionFrame = Pick<Session, "startTime" | "modifiedTime" | "durationMs" | "models"> & {
  firstBranch?: string;
  /** Of a fork: what its parent used, which its running costs can include. */
  parentUsages?: readonly Facts[];
};

export interface Attributed<Event extends Facts = Facts> {
  facts: Event;
  /** Within its session's times; for an event with no time, that of the prompt before it, else the start. */
  time: number;
  /** "" if it is not recorded; so is `model`. */
  branch: string;
  model: string;
}

const inTimeOrder = (a: Attributed, b: Attributed) =>
  a.time - b.time || Number(a.facts.kind === "usage") - Number(b.facts.kind === "usage");

/** An event with no model, such as a prompt, counts for the one that answered it; with no answer, for the last one used. */
function fillInModels(events: readonly Attributed[], { models }: SessionFrame): void {
  const answering = new Map<string | undefined, string>();
  for (const { facts } of events) if (facts.model) answering.set(facts.subagent, facts.model);
  // Some agents name their model only once, for the whole session.
  const soleModel = models?.length === 1 ? models[0] : undefined;
  for (const event of events.toReversed()) {
    const { kind, model, subagent } = event.facts;
    if (model) answering.set(subagent, model);
    // Tokens are never priced by a guess.
    else if (kind !== "usage") event.model = answering.get(subagent) ?? answering.get(undefined) ?? soleModel ?? "";
  }
}

/** A session's own events and usages, in time order. */
export function attribute<Event extends Facts & { branch?: string }>(
  own: readonly Event[],
  frame: SessionFrame,
): Attributed<Event>[] {
  const start = Date.parse(frame.startTime);
  const end = Date.parse(frame.modifiedTime);
  let turnStart = start;
  const events = own.map((facts) => {
    if (facts.kind === "prompt") turnStart = facts.time ?? turnStart;
    const time = facts.time ?? (facts.subagent || facts.kind === "usage" ? start : turnStart);
    const branch = facts.branch ?? frame.firstBranch ?? "";
    return { facts, time: Math.min(Math.max(time, start), end), branch, model: facts.model ?? "" };
  });
  fillInModels(events.sort(inTimeOrder), frame);
  return events;
}

/** A filter, as it applies to one session. With no filter, it takes everything. */
export class RequestChoice {
  private readonly since: number;
  private readonly until: number;

  constructor(
    { startTime, modifiedTime }: SessionFrame,
    private readonly filter: RequestFilter = {},
  ) {
    const { since = -Infinity, until = Infinity } = filter;
    // A call can outlast its session's last record, and no later period would count the rest of it.
    this.since = since > Date.parse(startTime) ? since : -Infinity;
    this.until = until < Date.parse(modifiedTime) ? until : Infinity;
  }

  has(event: Attributed): boolean {
    return event.time >= this.since && event.time <= this.until && this.hasBranchAndModel(event);
  }

  /** How much is chosen of a stretch of time that belongs to an event. */
  msOf(start: number, end: number, owner: Attributed): number {
    if (!this.hasBranchAndModel(owner)) return 0;
    return Math.max(0, Math.min(end, this.until + 1) - Math.max(start, this.since));
  }

  private hasBranchAndModel(event: Attributed): boolean {
    const { branches, models } = this.filter;
    return (branches?.includes(event.branch) ?? true) && (models?.includes(event.model) ?? true);
  }
}

/** The model of that name. If there is none, all whose names contain the text. Letter case is ignored. */
export function modelsNamed(text: string, known: readonly string[]): string[] {
  const wanted = text.toLowerCase();
  const exact = known.filter((model) => model.toLowerCase() === wanted);
  return exact.length > 0 ? exact : known.filter((model) => model.toLowerCase().includes(wanted));
}
