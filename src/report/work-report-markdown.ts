// A period's work, for a stand-up or a manager.
import { groupBy, sumOf } from "../model/collections";
import { webLink } from "../model/forges";
import { baseName } from "../model/paths";
import type { ReportedAsk, ReportedCommit, WorkItem, WorkReport } from "../model/work-report";
import { colleagueName } from "./author-wording";
import { costBasis, costWithSource, plusNote } from "./cost-wording";
import { formatClock, formatDate, plural, WEEKDAYS } from "./format";
import { dotted, joined, lines, paragraphs } from "./joined";
import { code, inert, plainProse } from "./posted-text";
import { shortCommit } from "./story-wording";

const MOST_ASKS = 5;
const MOST_LATER_ASKS = 2;
const LEAST_EDITS = 3;
const MOST_COMMITS = 8;
/** Of the whole cost. */
const MINOR_SHARE = 0.02;
/** In mid-conversation, it is about something that the report does not show. */
const QUESTION = /^(?:why|what|how|is|are|does|did)\b/i;
const MERGE = /^Merge (?:remote-tracking )?branch /;

interface Layout {
  /** No list is shortened. */
  isFull: boolean;
  namesAuthors: boolean;
  heading: string;
  minorCostUsd: number;
}

/** A day that is covered whole needs no clock. */
function edgeText(time: string, wholeDayAt: string): string {
  const day = `${WEEKDAYS[new Date(time).getDay()]?.slice(0, 3) ?? ""}, ${formatDate(time)}`;
  return formatClock(time) === wholeDayAt ? day : `${day} ${formatClock(time)}`;
}

/** "Mon, Feb 9, 2026 to Sun, Feb 15, 2026". An open end is today, since a report is also read later. */
export function periodText({ since, until }: WorkReport, now: number): string {
  const end = edgeText(until ?? new Date(new Date(now).setHours(23, 59)).toISOString(), "23:59");
  if (since === undefined) return `the time up to ${end}`;
  return [...new Set([edgeText(since, "00:00"), end])].join(" to ");
}

const linked = (text: string, url: string | undefined) => (webLink(url) ? `[${text}](${url ?? ""})` : text);

function nameOf({ pullRequest, branch }: WorkItem): string {
  if (!pullRequest) return branch === undefined ? "No branch recorded" : code(branch);
  const { number, url, title } = pullRequest;
  return joined(": ", [linked(`PR ${number}`, url), title && plainProse(title)]);
}

const authorsOf = ({ sessions }: WorkItem) =>
  [...new Set(sessions.map((session) => inert(colleagueName(session) ?? "you")))].join(", ");

const costOf = (sums: WorkItem | WorkReport) => (sums.costUsd === undefined ? "cost unknown" : costWithSource(sums));

/** The most telling first: the one with which each session began, then later ones that led to much editing. */
function mainAsks(asks: readonly ReportedAsk[]): ReportedAsk[] {
  const sessions = [...groupBy(asks, ({ sessionId }) => sessionId).values()];
  const work = (own: readonly ReportedAsk[]) => sumOf(own, ({ toolCalls }) => toolCalls);
  const openings = sessions.toSorted((a, b) => work(b) - work(a)).map(([first]) => first);
  const later = sessions
    .flatMap((own) => own.slice(1))
    .filter(({ edits, text }) => edits >= LEAST_EDITS && !QUESTION.test(text));
  return [...openings, ...later.sort((a, b) => b.edits - a.edits).slice(0, MOST_LATER_ASKS)].slice(0, MOST_ASKS);
}

const quote = ({ text, isPlan }: Pick<ReportedAsk, "text" | "isPlan">) =>
  `${isPlan ? "Plan: " : ""}“${plainProse(text)}”`;

const titlesOf = ({ sessions }: WorkItem) =>
  [...new Set(sessions.map(({ title }) => quote({ text: title })))].slice(0, MOST_ASKS).join(", ");

const listOf = (label: string, shown: readonly string[], total: number) =>
  total > 0 &&
  paragraphs(
    `${label}${shown.length < total ? ` (${shown.length} of ${total})` : ""}:`,
    lines(...shown.map((line) => `- ${line}`)),
  );

function asksText(item: WorkItem, { isFull }: Layout): string | false {
  const asks = [...groupBy(item.asks, ({ text }) => text).values()].map(([first]) => first);
  const shown = new Set(isFull ? asks : mainAsks(asks));
  if (asks.length > 0) return listOf("Asked", asks.filter((ask) => shown.has(ask)).map(quote), asks.length);
  // The work was asked for earlier or on another branch, or its conversation was not shared.
  return `Part of ${titlesOf(item)}.`;
}

function commitsText({ commits, branch: own }: WorkItem, { isFull }: Layout): string | false {
  const place = ({ branch, folder }: ReportedCommit) =>
    folder ? `(in ${code(baseName(folder) || folder)})` : own && branch && branch !== own && `(on ${code(branch)})`;
  const line = (commit: ReportedCommit) =>
    joined(" ", [code(shortCommit(commit.id)), plainProse(commit.subject), place(commit)]);
  const made = commits.filter(({ subject }) => !MERGE.test(subject));
  // The first commits make the change, and later ones mostly answer its review.
  const main = (made.length > 0 ? made : commits).slice(0, MOST_COMMITS);
  return listOf("Commits", (isFull ? commits : main).map(line), commits.length);
}

const factsOf = (item: WorkItem, { namesAuthors }: Layout) =>
  dotted(
    item.pullRequest && item.branch && code(item.branch),
    namesAuthors && `by ${authorsOf(item)}`,
    plural(item.sessionCount, "session"),
    costOf(item),
  );

/** A branch with no commit that cost little, or was only passed through. It keeps a line, so that the costs add up. */
function isMinor({ pullRequest, asks, commits, costUsd }: WorkItem, { isFull, minorCostUsd }: Layout): boolean {
  if (isFull || pullRequest || commits.length > 0) return false;
  return asks.length === 0 || (costUsd !== undefined && costUsd < minorCostUsd);
}

function minorLine(item: WorkItem, layout: Layout): string {
  const [ask] = mainAsks(item.asks);
  const subject = ask ? quote(ask) : `part of ${titlesOf(item)}`;
  return `- ${nameOf(item)} (${factsOf(item, layout)}): ${subject}`;
}

function itemsText(items: readonly WorkItem[], layout: Layout): string {
  const section = (item: WorkItem) =>
    paragraphs(
      `${layout.heading} ${nameOf(item)}`,
      factsOf(item, layout),
      asksText(item, layout),
      commitsText(item, layout),
    );
  const minor = items.filter((item) => isMinor(item, layout));
  return paragraphs(
    ...items.filter((item) => !minor.includes(item)).map(section),
    minor.length > 0 &&
      paragraphs(`${layout.heading} Other work`, lines(...minor.map((item) => minorLine(item, layout)))),
  );
}

export function workReportMarkdown(report: WorkReport, isFull: boolean, now: number): string {
  const { items } = report;
  const projects = [...groupBy(items, ({ repository }) => (repository ? inert(repository) : "No repository"))];
  const isOneProject = projects.length === 1;
  const namesAuthors = items.some(({ sessions }) => sessions.some(({ isColleagues }) => isColleagues));
  const minorCostUsd = (report.costUsd ?? 0) * MINOR_SHARE;
  const layout = { isFull, minorCostUsd, namesAuthors, heading: isOneProject ? "##" : "###" };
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
      "Only the commits and pull requests that transcripts show are listed.",
      report.costUsd !== undefined && `Costs are estimates ${costBasis(items)}, not a bill.`,
      report.isCostPartial && plusNote([report]),
    ]),
  );
}
