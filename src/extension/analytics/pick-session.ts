import * as vscode from "vscode";
import { agentLabel } from "../../model/agent-labels";
import type { SessionFilter } from "../../model/session";
import type { Action, Query } from "../../report/analytics/analytics-report";
import { whence } from "../../report/author-wording";
import { costWithSource } from "../../report/cost-wording";
import { formatDate, plural } from "../../report/format";
import { dotted } from "../../report/joined";
import type { App } from "../app";
import { oneLine, pickText } from "../rows/wording";
import { sessionFilterOf } from "../sessions/filters";
import { filterOf } from "./load-report";

const MOST_LISTED = 500;

type SessionsAction = Extract<Action, { kind: "sessions" }>;

/** A bar can reach beyond the page's dates, and has only the requests within them. */
function overlapOf(page: SessionFilter, bar: SessionFilter): SessionFilter {
  const timesOf = (end: "since" | "until") =>
    [page[end] ?? [], bar[end] ?? []].flat().map((time) => new Date(time).getTime());
  return {
    since: new Date(Math.max(...timesOf("since"))).toISOString(),
    until: new Date(Math.min(...timesOf("until"))).toISOString(),
  };
}

/** Lets the user choose among the sessions behind a figure, unless there is only one. Gives its id. */
export async function pickSession(app: App, query: Query, action: SessionsAction): Promise<string | undefined> {
  const filter = filterOf(query, app.workspace());
  const { since, until } = action;
  const period = since && until ? overlapOf(filter, sessionFilterOf({ since, until }, Date.now())) : {};
  const { total, sessions } = await (action.dimension
    ? app.service.sessionsBehind(filter, action.dimension, action.key ?? "", MOST_LISTED)
    : app.service.costliestSessions({ ...filter, ...period }, MOST_LISTED));
  if (total === 1) return sessions[0]?.session.id;
  const items = sessions.map(({ session, ...spend }) => ({
    id: session.id,
    label: pickText(session.title),
    description: costWithSource(spend),
    detail: pickText(dotted(whence(session), agentLabel(session.agent), formatDate(session.startTime), session.branch)),
  }));
  const count = plural(total, "session");
  const picked = await vscode.window.showQuickPick(items, {
    title: dotted(oneLine(action.title), total > items.length ? `the ${items.length} costliest of ${count}` : count),
    placeHolder: "Choose a session",
    matchOnDetail: true,
  });
  return picked?.id;
}
