import { useEffect, useRef } from "preact/hooks";
import { agentLabel } from "../../model/agent-labels";
import { isReversed, REVERSED_RANGE } from "../../model/session";
import { branchesWorkedOn } from "../../model/session-groups";
import { colleaguesLeftOut, notSharedText, whence } from "../author-wording";
import { formatClock, formatDate, plural, startOfDay } from "../format";
import { dotted } from "../joined";
import { Tooltip } from "../page/tooltip";
import {
  type AnalyticsReport,
  isDay,
  type LessonsState,
  type Query,
  type SurvivalState,
  TEAM,
} from "./analytics-report";
import { CalendarSection } from "./calendar-section";
import { ContextCard } from "./context-card";
import { CostSection } from "./cost-section";
import { DailyCard } from "./daily-card";
import { FilterBar, isFiltered } from "./filter-bar";
import { Headlines } from "./headlines";
import { LessonsSection } from "./lessons-section";
import { Link } from "./links";
import { StruggleSection } from "./struggle-section";
import { SurvivalSection } from "./survival-section";
import { TimeSection } from "./time-section";

interface PageProps {
  query: Query;
  report: AnalyticsReport;
  survival: SurvivalState;
  /** Absent until they have been found. */
  lessons?: LessonsState;
  /** The report is still that of the query before. */
  isBusy: boolean;
}

const choosesRequests = ({ since, until, branch, model }: Query) => [since, until, branch, model].some(Boolean);

function subtitleOf(report: AnalyticsReport, query: Query): string {
  const { session, colleaguesLeftOut: leftOut = 0 } = report;
  const { activity, sessionCount } = report.analytics;
  if (session) {
    const { agent, startTime, models } = session;
    const started = `${formatDate(startTime)}, ${formatClock(startTime)}`;
    const branches = branchesWorkedOn(session).join(", ");
    return dotted(whence(session), agentLabel(agent), started, branches, models?.join(", "), notSharedText(session));
  }
  const ends = new Set([...activity.slice(0, 1), ...activity.slice(-1)].map(({ day }) => formatDate(startOfDay(day))));
  const partly = sessionCount > 0 && choosesRequests(query) && "only the requests that match";
  return dotted(
    plural(sessionCount, "session"),
    [...ends].join(" – "),
    partly,
    leftOut > 0 && colleaguesLeftOut(leftOut),
  );
}

export const AllSessionsLink = ({ query }: { query: Query }) => (
  <Link action={{ kind: "show", query: { ...query, sessionId: undefined } }}>
    <span aria-hidden="true">← </span>All sessions
  </Link>
);

function Header({ report, query }: Pick<PageProps, "report" | "query">) {
  const { session, workspace } = report;
  const heading = useRef<HTMLHeadingElement>(null);
  const shownId = useRef(session?.id);
  // The link that turned the page is gone, and would take the keyboard's place with it.
  useEffect(() => {
    if (shownId.current === session?.id) return;
    shownId.current = session?.id;
    scrollTo(0, 0);
    if (document.hasFocus()) heading.current?.focus();
  }, [session?.id]);
  return (
    <header>
      {session && <AllSessionsLink query={query} />}
      <h1 ref={heading} tabIndex={-1}>
        {session?.title ?? (workspace === undefined || query.scope ? "All projects" : `Sessions in ${workspace}`)}
      </h1>
      <p class="muted">
        {isReversed(query) ? "Check the dates" : subtitleOf(report, query)}
        {report.isReading && " · still reading transcripts…"}
      </p>
      {session ? (
        <Link action={{ kind: "open", sessionId: session.id }}>Open the timeline</Link>
      ) : (
        <FilterBar query={query} report={report} />
      )}
    </header>
  );
}

function Answers({ report, survival, lessons }: Pick<PageProps, "report" | "survival" | "lessons">) {
  const { analytics, session, slices, effort } = report;
  const days = slices.day.filter(({ key }) => isDay(key));
  const points = effort.context ?? [];
  const context = session && points.length > 0 && <ContextCard points={points} sessionId={session.id} />;
  return (
    <>
      <Headlines analytics={analytics} survival={survival} />
      {context ? context : days.length > 0 && <DailyCard days={days} heading="h2" />}
      <CostSection report={report} days={context ? days : []} />
      <SurvivalSection state={survival} />
      <StruggleSection report={report} />
      {!session && <LessonsSection state={lessons} />}
      <TimeSection report={report} />
      {days.length > 0 && <CalendarSection days={days} />}
    </>
  );
}

const Nothing = ({ query }: { query: Query }) => (
  <div class="notice" role="status">
    <h2>{isFiltered(query) ? "No session matches these filters" : "No sessions yet"}</h2>
    {!isFiltered(query) && (
      <p class="muted">
        This page fills in as Backstory reads your coding agent's transcripts. If you keep them in a place of your own,
        add it to the Transcript Folders setting.
      </p>
    )}
  </div>
);

const OnlyColleagues = ({ query }: { query: Query }) => (
  <div class="notice" role="status">
    <h2>None of these sessions is yours</h2>
    <Link action={{ kind: "show", query: { ...query, author: TEAM } }}>Show the whole team's sessions</Link>
  </div>
);

function Body({ query, report, survival, lessons }: Omit<PageProps, "isBusy">) {
  if (isReversed(query)) {
    return (
      <div class="notice" role="alert">
        <h2>{REVERSED_RANGE}</h2>
        <p class="muted">Choose a first day that is not after the last.</p>
      </div>
    );
  }
  if (report.analytics.sessionCount > 0) return <Answers report={report} survival={survival} lessons={lessons} />;
  return report.colleaguesLeftOut ? <OnlyColleagues query={query} /> : <Nothing query={query} />;
}

export const AnalyticsPage = ({ query, report, survival, lessons, isBusy }: PageProps) => (
  <>
    <main class="analytics" aria-busy={isBusy}>
      <Header report={report} query={query} />
      <Body query={query} report={report} survival={survival} lessons={lessons} />
    </main>
    <Tooltip />
  </>
);
