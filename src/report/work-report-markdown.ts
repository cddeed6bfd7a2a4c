// A period's work, for a stand-up or a manager.
import { groupBy, sumOf } from "../model/collections";
import { webLink } from "../model/forges";
import type { ReportedAsk, ReportedCommit, WorkItem, WorkReport } from "../model/work-report";
import { colleagueName } from "./author-wording";
import { costBasis, costWithSource, plusNote } from "./cost-wording";
import { formatClock, formatDate, plural, WEEKDAYS } from "./format";
import { dotted, joined, lines, paragraphs } from "./joined";
import { code, inert, prose } from "./posted-text";

const MOST_ASKS = 5;
const MOST_COMMITS = 8;
const SHORT_COMMIT = 7;

interface Layout {
  /** No list is shortened. */
  isFull: boolean;
  namesAuthors: boolean;
  heading: string;
}

/** A day that is covered whole needs no clock. */
function edgeText(time: string, wholeDayAt: string): string {
  const day = `${WEEKDAYS[new Date(time).getDay()]?.slice(0, 3) ?? ""}, ${formatDate(time)}`;
  return formatClock(time) === wholeDayAt ? day : `${day} ${formatClock(time)}`;
}

/** "Mon, Feb 9, 2026 to Sun, Feb 15, 2026". An open end is today, since a report is also read later. */
export function periodText({ since, until }: WorkReport, now: number): string {
  const end = edgeText(until ?? new Date(new Date(now).setHours(23, 59)).toISOString(), "23:59");
  if (since === undefined) return `up to ${end}`;
  return [...new Set([edgeText(since, "00:00"), end])].join(" to ");
}

const linked = (text: string, url: string | undefined) => (webLink(url) ? `[${text}](${url ?? ""})` : text);

function nameOf({ pullRequest, branch }: WorkItem): string {
  if (!pullRequest) return branch === undefined ? "No branch recorded" : code(branch);
  const { number, url, title } = pullRequest;
  return joined(": ", [linked(`PR ${number}`, url), title && prose(title)]);
}

const authorsOf = ({ sessions }: WorkItem) =>
  [...new Set(sessions.map((session) => inert(colleagueName(session) ?? "you")))].join(", ");

const costOf = (sums: WorkItem | WorkReport) => (sums.costUsd === undefined ? "cost unknown" : costWithSource(sums));

/** A session's first ask sets its task, so those go first. Then those that led to the most work. */
function mainAsks(asks: readonly ReportedAsk[]): ReportedAsk[] {
  const sessions = [...groupBy(asks, ({ sessionId }) => sessionId).values()];
  const workOfSession = new Map(sessions.map((own) => [own[0], sumOf(own, ({ toolCalls }) => toolCalls)]));
  const rank = (a: ReportedAsk, b: ReportedAsk) =>
    (workOfSession.get(b) ?? -1) - (workOfSession.get(a) ?? -1) || b.toolCalls - a.toolCalls;
  const main = new Set(asks.toSorted(rank).slice(0, MOST_ASKS));
  return asks.filter((ask) => main.has(ask));
}

const listOf = (label: string, shown: readonly string[], total: number) =>
  total > 0 &&
  paragraphs(
    `${label}${shown.length < total ? ` (${shown.length} of ${total})` : ""}:`,
    lines(...shown.map((line) => `- ${line}`)),
  );

function asksText(item: WorkItem, { isFull }: Layout): string | false {
  const asks = [...groupBy(item.asks, ({ text }) => text).values()].map(([first]) => first);
  const quote = ({ text, isPlan }: ReportedAsk) => `${isPlan ? "Plan: " : ""}“${prose(text)}”`;
  if (asks.length > 0) return listOf("Asked", (isFull ? asks : mainAsks(asks)).map(quote), asks.length);
  // The work was asked for earlier or on another branch, or its conversation was not shared.
  const titles = [...new Set(item.sessions.map(({ title }) => `“${prose(title)}”`))];
  return listOf("Part of", isFull ? titles : titles.slice(0, MOST_ASKS), titles.length);
}

function commitsText({ commits, branch: own }: WorkItem, { isFull }: Layout): string | false {
  const line = ({ id, subject, branch }: ReportedCommit) =>
    joined(" ", [
      code(id.slice(0, SHORT_COMMIT)),
      prose(subject),
      own && branch && branch !== own && `(on ${code(branch)})`,
    ]);
  return listOf("Commits", (isFull ? commits : commits.slice(-MOST_COMMITS)).map(line), commits.length);
}

const factsOf = (item: WorkItem, { namesAuthors }: Layout) =>
  dotted(
    item.pullRequest && item.branch && code(item.branch),
    namesAuthors && `by ${authorsOf(item)}`,
    plural(item.sessionCount, "session"),
    costOf(item),
  );

/** Such as a branch that was only passed through. It is still listed, so that the costs add up. */
const isMinor = ({ pullRequest, asks, commits }: WorkItem) => !pullRequest && asks.length + commits.length === 0;

function itemsText(items: readonly WorkItem[], layout: Layout): string {
  const section = (item: WorkItem) =>
    paragraphs(
      `${layout.heading} ${nameOf(item)}`,
      factsOf(item, layout),
      asksText(item, layout),
      commitsText(item, layout),
    );
  const minorLine = (item: WorkItem) =>
    `- ${dotted(nameOf(item), `part of “${prose(item.sessions[0]?.title ?? "")}”`, factsOf(item, layout))}`;
  const minor = items.filter(isMinor);
  return paragraphs(
    ...items.filter((item) => !isMinor(item)).map(section),
    minor.length > 0 && paragraphs(`${layout.heading} Other work`, lines(...minor.map(minorLine))),
  );
}

export function workReportMarkdown(report: WorkReport, isFull: boolean, now: number): string {
  const { items } = report;
  const projects = [...groupBy(items, ({ repository }) => (repository ? inert(repository) : "No repository"))];
  const isOneProject = projects.length === 1;
  const namesAuthors = items.some(({ sessions }) => sessions.some(({ isColleagues }) => isColleagues));
  const layout = { isFull, namesAuthors, heading: isOneProject ? "##" : "###" };
  const counted = (count: number, what: string) => count > 0 && plural(count, what);
  return paragraphs(
    `# Work with coding agents, ${periodText(report, now)}`,
    dotted(
      isOneProject ? `In ${projects[0]?.[0] ?? ""}` : plural(projects.length, "project"),
      counted(items.filter(({ pullRequest }) => pullRequest).length, "pull request"),
      counted(
        sumOf(items, ({ commits }) => commits.length),
        "commit",
      ),
      plural(report.sessionCount, "session"),
      `**${costOf(report)}**`,
    ),
    ...projects.map(([name, own]) => paragraphs(!isOneProject && `## ${name}`, itemsText(own, layout))),
    "---",
    joined(" ", [
      "Only the commits that agents made are listed.",
      report.costUsd !== undefined && `Costs are estimates ${costBasis(items)}, not a bill.`,
      report.isCostPartial && plusNote([report]),
    ]),
  );
}
