import { useEffect, useRef } from "preact/hooks";
import { agentLabel } from "../../model/agent-labels";
import { toolRows } from "../analytics-figures";
import { formatClock, formatDate, plural, startOfDay } from "../format";
import { Notice } from "../page/notice";
import { ActivityCard } from "./activity-card";
import type { AnalyticsReport } from "./analytics-report";
import { Headlines } from "./headlines";
import { SessionsCard } from "./sessions-card";
import { TokenCards } from "./token-cards";
import { ToolCards } from "./tool-cards";

/** Turns the page to one session, or without an id to all of them. */
type Show = (sessionId?: string) => void;

function subtitleOf({ session, analytics: { activity, sessionCount } }: AnalyticsReport): string {
  if (session) {
    const { agent, startTime, branch, models } = session;
    const started = `${formatDate(startTime)}, ${formatClock(startTime)}`;
    return [agentLabel(agent), started, branch, models?.join(", ")].filter(Boolean).join(" · ");
  }
  const ends = new Set([...activity.slice(0, 1), ...activity.slice(-1)].map(({ day }) => formatDate(startOfDay(day))));
  return [plural(sessionCount, "session"), [...ends].join(" – ")].filter(Boolean).join(" · ");
}

export const AllSessionsLink = ({ show }: { show: Show }) => (
  <button type="button" class="link" onClick={() => show()}>
    <span aria-hidden="true">← </span>All sessions
  </button>
);

function Header({ report, show }: { report: AnalyticsReport; show: Show }) {
  const { session, workspace } = report;
  const heading = useRef<HTMLHeadingElement>(null);
  // The link that turned the page is gone, and would take the keyboard's place with it.
  useEffect(() => {
    scrollTo(0, 0);
    if (document.hasFocus()) heading.current?.focus();
  }, [session?.id]);
  return (
    <header>
      {session && <AllSessionsLink show={show} />}
      <h1 ref={heading} tabIndex={-1}>
        {session?.title ?? (workspace === undefined ? "All projects" : `Sessions in ${workspace}`)}
      </h1>
      <p class="muted">{subtitleOf(report)}</p>
    </header>
  );
}

export function AnalyticsPage({ report, show }: { report: AnalyticsReport; show: Show }) {
  const { analytics, busiest, workspace } = report;
  if (analytics.sessionCount === 0) {
    return (
      <Notice title={workspace === undefined ? "No sessions yet" : `No sessions in ${workspace} yet`}>
        <p class="muted">
          This page fills in as Backstory reads your coding agent's transcripts. If you keep them in a place of your
          own, add it to the Transcript Folders setting.
        </p>
      </Notice>
    );
  }
  const tools = toolRows(analytics);
  return (
    <main class="analytics">
      <Header report={report} show={show} />
      <Headlines analytics={analytics} />
      {/* A single day's bar would only repeat the headlines. */}
      {analytics.activity.length > 1 && <ActivityCard days={analytics.activity} />}
      {tools.length > 0 && <ToolCards tools={tools} />}
      <TokenCards analytics={analytics} />
      {busiest.length > 1 && <SessionsCard sessions={busiest} show={show} />}
    </main>
  );
}
