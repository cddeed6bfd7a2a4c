// What one session was asked and what it committed, among the requests that a filter chooses.
import type { EventFacts } from "../../model/analytics/effort-summary";
import { type Attributed, RequestChoice, type RequestFilter } from "../../model/analytics/requests";
import { askLine } from "../../model/ask-line";
import { isSaid } from "../../model/events";
import { eventIdOf, keyOfEventId } from "../../model/indexed";
import { isContinuation, isMereApproval } from "../../model/prompts";
import type { Session } from "../../model/session";
import { present, timestampOf } from "../../model/text";
import { saysNothing } from "../../model/title-wording";
import type { ReportedAsk, ReportedCommit } from "../../model/work-report";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { readEvents } from "../read-back";
import type { Mask } from "../secrets/masking";

type Event = Attributed<EventFacts>;

/** `on` is the branch that its event counts for. */
export interface SessionWork {
  asks: { on: string; ask: ReportedAsk }[];
  commits: { on: string; commit: ReportedCommit; isAmend?: true }[];
}

/** Prompts, and the slash commands that set the agent to work. An answer to a request for permission is no new ask. */
function requestsIn(events: readonly Event[]): Event[] {
  const steps = events.filter(({ facts }) => !facts.subagent && (isSaid(facts.kind) || facts.kind === "tool"));
  return steps.filter(
    ({ facts }, at) => facts.kind === "prompt" || (facts.kind === "command" && steps[at + 1]?.facts.kind === "tool"),
  );
}

function asksIn(context: Context, sessionId: string, events: readonly Event[], choice: RequestChoice, mask: Mask) {
  const requests = requestsIn(events);
  const first = requests.find(({ facts }) => !saysNothing(facts.excerpt ?? ""));
  const chosen = new Set(requests.filter((event) => choice.has(event)));
  // The index's excerpt may end in half a secret, which no rule would know.
  const whole = readEvents(
    context,
    [...chosen].map(({ facts }) => facts.row),
  );
  const asks: SessionWork["asks"] = [];
  let current: ReportedAsk | undefined;
  for (const event of events.filter((one) => choice.has(one))) {
    const { row, key, kind, time, toolKind, outcome, excerpt = "" } = event.facts;
    if (kind === "tool" && current) {
      current.toolCalls++;
      if (toolKind === "edit" && outcome !== "failed" && outcome !== "rejected") current.edits++;
    }
    if (!chosen.has(event) || isMereApproval(excerpt) || isContinuation(excerpt)) continue;
    const read = whole.get(row);
    const line = askLine(mask(read && "text" in read ? read.text : excerpt), event === first);
    const moment = { sessionId, eventId: eventIdOf(key), timestamp: timestampOf(time) };
    current = line && present<ReportedAsk>({ ...moment, ...line, toolCalls: 0, edits: 0 });
    if (current) asks.push({ on: event.branch, ask: current });
  }
  return asks;
}

function commitsIn({ id: sessionId, commits = [] }: Session, events: readonly Event[], choice: RequestChoice) {
  const byKey = new Map(events.map((event) => [event.facts.key, event]));
  return commits.flatMap(({ id, subject, branch, folder, url, isAmend, eventId }) => {
    const event = byKey.get(keyOfEventId(eventId));
    if (!event || !choice.has(event)) return [];
    const commit = present<ReportedCommit>({
      id,
      subject,
      branch,
      folder,
      url,
      sessionId,
      timestamp: timestampOf(event.facts.time),
    });
    return { on: event.branch, commit, isAmend };
  });
}

export function sessionWork(context: Context, entry: StoredSession, requests: RequestFilter, mask: Mask): SessionWork {
  const own = context.index.efforts.ownEvents(entry.row);
  if (!own) return { asks: [], commits: [] };
  const choice = new RequestChoice(own.frame, requests);
  return {
    asks: asksIn(context, entry.session.id, own.events, choice, mask),
    commits: commitsIn(entry.session, own.events, choice),
  };
}
