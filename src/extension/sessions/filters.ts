// The view's filters as plain data: what can be chosen, what a choice is called, and what it asks of the service.
import { agentLabel } from "../../model/agent-labels";
import { groupBy } from "../../model/collections";
import { baseName, pathKey } from "../../model/paths";
import type { Session, SessionFilter } from "../../model/session";
import { branchesWorkedOn, type GroupField, type SessionGroup } from "../../model/session-groups";
import { dayLabel, formatDate, formatDateTime, localDay, plural, startOfDay } from "../../report/format";
import { dotted } from "../../report/joined";
import { dayName, readTime, SPAN, TIME_FORMS } from "../../report/typed-time";
import type { RemoteService } from "../../service/process/rpc";
import { oneLine } from "../rows/wording";

export const FIELDS = [
  "agent",
  "author",
  "branch",
  "pullRequest",
  "model",
  "since",
  "until",
  "cwd",
  "gitRoot",
  "repository",
] as const;
export type Field = (typeof FIELDS)[number];

/**
 * `since` and `until` hold a time as it is typed: "2026-03-01", or "7d" or "monday", which move with the clock.
 * `author` holds MINE, OTHERS, or a colleague as "Name <address>", of which either part may be empty.
 */
export type Filters = Partial<Record<Field, string>>;

export interface Choice {
  value: string;
  label: string;
  description?: string;
}

interface Kind {
  name: string;
  /** A codicon. */
  icon: string;
  /** What a value is called, where that is not the value itself. */
  label?: (value: string) => string;
  /** What the sessions are grouped by, to give the choices. */
  groupedBy: GroupField;
  choices: (groups: SessionGroup[], now: number) => Choice[];
}

export const MINE = "mine";
const OTHERS = "others";
const COLLEAGUE = /^(.*) <([^<>]*)>$/s;

const OFFERED_SPANS = ["24h", "7d", "30d"];
const UNIT_NAMES: Record<string, string> = { m: "minute", h: "hour", d: "day", w: "week" };

function timeLabel(value: string): string {
  const [, count, unit = ""] = SPAN.exec(value) ?? [];
  if (count) return `${plural(Number(count), UNIT_NAMES[unit] ?? unit)} ago`;
  const name = dayName(value);
  if (name) return name;
  const time = readTime(value, "start", Date.now());
  if (!time) return value;
  return value.includes(":") ? formatDateTime(time.toISOString()) : formatDate(time);
}

const folderLabel = (path: string) => baseName(path) || path;

const sessionCount = (groups: { count: number }[]) =>
  plural(
    groups.reduce((sum, { count }) => sum + count, 0),
    "session",
  );

/** A field's values in the order of their sessions. `fold` joins the spellings that the filter takes for one. */
function recorded(
  field: Exclude<Field, "author"> & keyof Session,
  fold = (value: string) => value,
  describe = false,
): Kind["choices"] {
  return (groups) => {
    const spellings = groups.flatMap(({ newest, count }) => {
      const value = newest[field];
      return value === undefined ? [] : { value, count };
    });
    return [...groupBy(spellings, ({ value }) => fold(value)).values()].map((same) => {
      const { value } = same[0];
      return {
        value,
        label: valueLabel(field, value),
        description: dotted(sessionCount(same), describe && oneLine(value)),
      };
    });
  };
}

/** A session counts for each branch that it worked on. */
function branches(groups: SessionGroup[]): Choice[] {
  const worked = groups.flatMap(({ newest, count }) => branchesWorkedOn(newest).map((value) => ({ value, count })));
  return [...groupBy(worked, ({ value }) => value)].map(([value, same]) => ({
    value,
    label: oneLine(value),
    description: sessionCount(same),
  }));
}

function authorLabel(value: string): string {
  const [, name, email] = COLLEAGUE.exec(value) ?? [];
  if (value === MINE) return "You";
  return value === OTHERS ? "All colleagues" : name || email || value;
}

/** One person may commit under several names, so the address goes first. Its brackets make it match only whole. */
function authorFilter(value: string): SessionFilter {
  if (value === MINE || value === OTHERS) return { mine: value === MINE };
  const [, name = value, email] = COLLEAGUE.exec(value) ?? [];
  return { mine: false, author: email ? `<${email}>` : name };
}

/** The user first. Colleagues whom nothing names are only among all the others. */
function authors(groups: SessionGroup[]): Choice[] {
  const own = groups.filter(({ newest }) => !newest.isColleagues);
  const colleagues = groups.flatMap((group) => {
    const { isColleagues, author } = group.newest;
    if (!isColleagues || !author) return [];
    const value = `${author.name ?? ""} <${author.email ?? ""}>`;
    const description = dotted(sessionCount([group]), author.email && oneLine(author.email));
    return { value, label: valueLabel("author", value), description };
  });
  const others = groups.filter(({ newest }) => newest.isColleagues);
  const choiceOf = (value: string, kept: SessionGroup[]) =>
    kept.length > 0 ? [{ value, label: authorLabel(value), description: sessionCount(kept) }] : [];
  return [...choiceOf(MINE, own), ...choiceOf(OTHERS, others), ...colleagues];
}

/** The newest first. They have no count, since the filter also keeps the sessions that only worked on one's branch. */
function pullRequests(groups: SessionGroup[]): Choice[] {
  const named = groups.flatMap(({ newest }) => newest.pullRequests ?? []).sort((a, b) => b.number - a.number);
  return [...groupBy(named, ({ number }) => String(number))].map(([value, same]) => ({
    value,
    label: valueLabel("pullRequest", value),
    description: oneLine(same.find(({ title }) => title)?.title ?? ""),
  }));
}

/** As in the CLI, a model's name also stands for the longer names that contain it. */
function models(groups: SessionGroup[]): Choice[] {
  const modelsOf = ({ newest }: SessionGroup) => newest.models ?? [];
  const using = (model: string) =>
    groups.filter((group) => modelsOf(group).some((used) => used.toLowerCase().includes(model.toLowerCase())));
  return [...new Set(groups.flatMap(modelsOf))].map((value) => ({
    value,
    label: oneLine(value),
    description: sessionCount(using(value)),
  }));
}

function days(times: string[], now: number): Choice[] {
  const newestFirst = [...new Set(times.map(localDay))].sort().reverse();
  return newestFirst.map((value) => ({ value, label: dayLabel(startOfDay(value), now), description: value }));
}

function sinceChoices(groups: SessionGroup[], now: number): Choice[] {
  const times = groups.map(({ newest }) => newest.modifiedTime);
  const holdsSession = (span: string) => {
    const { since = "" } = sessionFilterOf({ since: span }, now);
    return times.some((time) => time >= since);
  };
  const spans = OFFERED_SPANS.filter(holdsSession).map((value) => ({ value, label: timeLabel(value) }));
  return [...spans, ...days(times, now)];
}

function untilChoices(groups: SessionGroup[], now: number): Choice[] {
  const times = groups.map(({ newest }) => newest.startTime);
  return days(times, now);
}

export const KINDS: Record<Field, Kind> = {
  agent: { name: "Agent", icon: "hubot", groupedBy: "agent", label: agentLabel, choices: recorded("agent") },
  author: { name: "Author", icon: "person", groupedBy: "author", label: authorLabel, choices: authors },
  branch: { name: "Branch", icon: "git-branch", groupedBy: "branches", choices: branches },
  pullRequest: {
    name: "Pull Request",
    icon: "git-pull-request",
    groupedBy: "pullRequests",
    label: (number) => `#${number}`,
    choices: pullRequests,
  },
  model: { name: "Model", icon: "chip", groupedBy: "models", choices: models },
  since: { name: "Since", icon: "calendar", groupedBy: "modifiedDay", label: timeLabel, choices: sinceChoices },
  until: { name: "Until", icon: "calendar", groupedBy: "startDay", label: timeLabel, choices: untilChoices },
  cwd: {
    name: "Folder",
    icon: "folder",
    groupedBy: "cwd",
    label: folderLabel,
    choices: recorded("cwd", pathKey, true),
  },
  gitRoot: {
    name: "Git Root",
    icon: "root-folder",
    groupedBy: "gitRoot",
    label: folderLabel,
    choices: recorded("gitRoot", pathKey, true),
  },
  repository: {
    name: "Repository",
    icon: "repo",
    groupedBy: "repository",
    choices: recorded("repository", (name) => name.toLowerCase()),
  },
};

/** The values that a field has among the sessions that a filter keeps. */
export async function loadChoices(service: RemoteService, filter: SessionFilter, field: Field): Promise<Choice[]> {
  const { groupedBy, choices } = KINDS[field];
  return choices(await service.sessionGroups(filter, [groupedBy]), Date.now());
}

export const valueLabel = (field: Field, value: string): string => oneLine(KINDS[field].label?.(value) ?? value);

/** "Agent: Codex · Branch: main"; "" for no filter. */
export const describeFilters = (filters: Filters): string =>
  dotted(...FIELDS.map((field) => filters[field] && `${KINDS[field].name}: ${valueLabel(field, filters[field])}`));

export function sessionFilterOf({ since, until, pullRequest, author, ...exact }: Filters, now: number): SessionFilter {
  return {
    ...exact,
    ...(author && authorFilter(author)),
    ...(pullRequest && { pullRequest: Number(pullRequest) }),
    since: since && readTime(since, "start", now)?.toISOString(),
    until: until && readTime(until, "end", now)?.toISOString(),
  };
}

/** Why this text cannot be one end of the filters' range, if it cannot. */
export function whyNoTime(filters: Filters, field: "since" | "until", typed: string, now: number): string | undefined {
  if (!readTime(typed, "start", now)) return TIME_FORMS;
  const range = { ...filters, [field]: typed };
  const { since, until } = sessionFilterOf(range, now);
  if (!since || !until || since <= until) return undefined;
  return field === "since"
    ? `That is after Until (${timeLabel(range.until ?? "")}). Give an earlier time, or change Until first.`
    : `That is before Since (${timeLabel(range.since ?? "")}). Give a later time, or change Since first.`;
}
