import type { AnalyticsReport } from "../../report/analytics/analytics-report";
import type { RemoteService } from "../../service/rpc";

const BUSIEST_SHOWN = 8;

/** Of one session, else of those that belong to `folders`, else of every project. */
export async function loadReport(
  service: RemoteService,
  folders: string[],
  sessionId: string | undefined,
): Promise<Omit<AnalyticsReport, "workspace">> {
  if (sessionId !== undefined) {
    const session = await service.requireSession(sessionId);
    return { session, analytics: await service.analytics(session.id), busiest: [] };
  }
  const filter = folders.length > 0 ? { workspace: folders } : {};
  const [analytics, sessions] = await Promise.all([service.analytics(filter), service.listSessions(filter)]);
  return { analytics, busiest: sessions.sort((a, b) => b.toolCalls - a.toolCalls).slice(0, BUSIEST_SHOWN) };
}
