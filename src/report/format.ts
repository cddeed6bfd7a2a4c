// Written by hand, in English: building an Intl formatter costs a CLI query more than its answer does.

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
export const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

type Time = string | number | Date;

const twoDigits = (value: number) => String(value).padStart(2, "0");

/** A figure that is not known stays so. */
export const known = (value: number | undefined, format: (value: number) => string): string | undefined =>
  value === undefined ? undefined : format(value);

/** "1,234,567" */
export const formatCount = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");

/** "1 session", "1,200 sessions" */
export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

function scaled(value: number, units: readonly string[]): string {
  let step = 0;
  for (; Math.round(value) >= 1000 && step < units.length - 1; step++) value /= 1000;
  return `${Number(value.toFixed(step > 0 && value < 100 ? 1 : 0))}${units[step] ?? ""}`;
}

/** "950", "12.3k", "4M" */
export const formatCompact = (count: number): string => scaled(count, ["", "k", "M", "B", "T"]);

/** "950 B", "12.3 MB" */
export const formatBytes = (bytes: number): string => scaled(bytes, [" B", " kB", " MB", " GB", " TB"]);

/** "97.3%". Only all is "100%", and only none is "0%". */
export function formatPercent(share: number): string {
  const percent = share > 0 && share < 1 ? Math.min(99.9, Math.max(0.1, share * 100)) : share * 100;
  return `${Number(percent.toFixed(1))}%`;
}

/** "320ms", "4.2s", "5m 12s", "3h 20m", "412h". Time at work stays in hours, since "2 days" of it would be read as 16. */
export function formatDuration(ms: number): string {
  if (Math.round(ms) < SECOND) return `${Math.round(ms)}ms`;
  if (ms < 10 * SECOND) return `${Number((ms / SECOND).toFixed(1))}s`;
  const seconds = Math.round(ms / SECOND);
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return inTwoUnits(seconds, 60, "m", "s");
  return ms < 100 * HOUR ? inTwoUnits(Math.round(ms / MINUTE), 60, "h", "m") : `${formatCount(ms / HOUR)}h`;
}

/** Time on the calendar, such as a pause: "3h 20m", "2d 5h", "309 days". */
export function formatElapsed(ms: number): string {
  const hours = Math.round(ms / HOUR);
  if (hours < 48) return formatDuration(ms);
  return hours < 10 * 24 && hours % 24 !== 0 ? inTwoUnits(hours, 24, "d", "h") : plural(Math.round(ms / DAY), "day");
}

function inTwoUnits(count: number, perLarge: number, large: string, small: string): string {
  const whole = `${Math.floor(count / perLarge)}${large}`;
  return count % perLarge === 0 ? whole : `${whole} ${count % perLarge}${small}`;
}

/** The time from a session's first record to its last. A long one is not to be taken for time at work. */
export const formatSessionDuration = (ms: number): string =>
  ms < HOUR ? formatDuration(ms) : `${formatElapsed(ms)} including breaks`;

const AGES = [
  [365 * DAY, "y"],
  [30 * DAY, "mo"],
  [DAY, "d"],
  [HOUR, "h"],
  [MINUTE, "m"],
] as const;

/** "just now", "5m ago", "3d ago", "10mo ago" */
export function formatAge(time: Time, now: Time = Date.now()): string {
  const age = new Date(now).getTime() - new Date(time).getTime();
  const unit = AGES.find(([size]) => age >= size);
  return unit ? `${Math.floor(age / unit[0])}${unit[1]} ago` : "just now";
}

/** "2026-03-01", in the user's time zone. */
export function localDay(time: Time): string {
  const date = new Date(time);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** The local midnight that begins a "2026-03-01". */
export const startOfDay = (day: string): Date => new Date(`${day}T00:00:00`);

/** "14:05", in the user's time zone. */
export function formatClock(time: Time): string {
  const date = new Date(time);
  return `${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** "2026-03-01 14:05", in the user's time zone. */
export const formatDateTime = (time: Time): string => `${localDay(time)} ${formatClock(time)}`;

/** "Mar 1, 2026", in the user's time zone. */
export function formatDate(time: Time): string {
  const date = new Date(time);
  return `${MONTHS[date.getMonth()] ?? ""} ${date.getDate()}, ${date.getFullYear()}`;
}

/** "Today", "Yesterday", a weekday within the last week, else the date. */
export function dayLabel(time: Time, now: Time = Date.now()): string {
  // Rounded, since a day on which the clocks change is not 24 hours long.
  const days = Math.round((startOfDay(localDay(now)).getTime() - startOfDay(localDay(time)).getTime()) / DAY);
  if (days === 0) return "Today";
  if (days === 1) return "Yesterday";
  return days > 1 && days < 7 ? (WEEKDAYS[new Date(time).getDay()] ?? "") : formatDate(time);
}

/** "+12 −3" */
export const formatLines = ({ added, removed }: { added: number; removed: number }): string =>
  `+${formatCount(added)} −${formatCount(removed)}`;

/** "$1,416.46". Only nothing is "$0.00". */
export function formatUsd(dollars: number): string {
  if (dollars > 0 && dollars < 0.005) return "<$0.01";
  const cents = Math.round(dollars * 100);
  return `$${formatCount(Math.floor(cents / 100))}.${twoDigits(cents % 100)}`;
}

/** A line of code often costs less than a cent. */
export const formatLineCost = (dollars: number): string =>
  dollars > 0 && dollars < 0.00005 ? "<$0.0001" : `$${dollars.toFixed(4)}`;
