import type { SessionFilter } from "../../model/session";
import { type AnalyticsReport, type Facet, MOST_ROWS, type Query } from "../../report/analytics/analytics-report";
import type { RemoteService } from "../../service/process/rpc";
import { loadChoices, sessionFilterOf } from "../sessions/filters";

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
  const costliest = (dimension: Facet | "session") => service.slices(of, dimension, MOST_ROWS);
  async function choices(facet: Facet) {
    // One session's page has no filters.
    const all = typeof of === "string" ? [] : await loadChoices(service, projectsOf(query, folders), facet);
    return all.map(({ value, label }) => ({ value, label }));
  }
  const [session, analytics, effort, day, model, agent, branch, bySession, agents, models, branches] =
    await Promise.all([
      typeof of === "string" ? service.requireSession(of) : undefined,
      service.analytics(of),
      service.effort(of),
      service.slices(of, "day"),
      costliest("model"),
      costliest("agent"),
      costliest("branch"),
      costliest("session"),
      choices("agent"),
      choices("model"),
      choices("branch"),
    ]);
  return {
    session,
    analytics,
    effort,
    slices: { day, model, agent, branch, session: bySession },
    facets: { agent: agents, model: models, branch: branches },
  };
}
