import type { SessionFilter } from "../../model/session";
import { type AnalyticsReport, type Facet, MOST_ROWS, type Query } from "../../report/analytics/analytics-report";
import type { RemoteService } from "../../service/process/rpc";
import { KINDS, sessionFilterOf } from "../sessions/filters";

const projectsOf = ({ scope }: Query, folders: string[]): SessionFilter =>
  folders.length > 0 && scope !== "all" ? { workspace: folders } : {};

export function filterOf(query: Query, folders: string[]): SessionFilter {
  const { agent, model, branch, since, until } = query;
  return { ...projectsOf(query, folders), ...sessionFilterOf({ agent, model, branch, since, until }, Date.now()) };
}

export const subjectOf = (query: Query, folders: string[]): string | SessionFilter =>
  query.sessionId ?? filterOf(query, folders);

export async function loadReport(
  service: RemoteService,
  folders: string[],
  query: Query,
): Promise<Omit<AnalyticsReport, "workspace">> {
  const of = subjectOf(query, folders);
  const costliest = async (dimension: Facet | "session") => (await service.slices(of, dimension)).slice(0, MOST_ROWS);
  const [session, candidates, analytics, effort, day, model, agent, branch, bySession] = await Promise.all([
    typeof of === "string" ? service.requireSession(of) : undefined,
    typeof of === "string" ? [] : service.listSessions(projectsOf(query, folders)),
    service.analytics(of),
    service.effort(of),
    service.slices(of, "day"),
    costliest("model"),
    costliest("agent"),
    costliest("branch"),
    costliest("session"),
  ]);
  const choices = (facet: Facet) =>
    KINDS[facet].choices(candidates, Date.now()).map(({ value, label }) => ({ value, label }));
  return {
    session,
    analytics,
    effort,
    slices: { day, model, agent, branch, session: bySession },
    facets: { agent: choices("agent"), model: choices("model"), branch: choices("branch") },
  };
}
