// A time as people type it, on the command line and in the editor's filters.
import { localDay, startOfDay, WEEKDAYS } from "./format";

export const TIME_FORMS =
  "Give a date (2026-03-01), a day (today, yesterday, monday), a time (2026-03-01T14:30) or a span (30m, 12h, 7d, 2w).";

const HOUR = 3_600_000;
const SPAN_UNITS: Record<string, number> = { m: HOUR / 60, h: HOUR, d: 24 * HOUR, w: 7 * 24 * HOUR };
export const SPAN = /^(\d{1,5})([mhdw])$/;
const DATE_AND_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?))?$/i;

/** Which end of a day a bare date stands for. */
export type Edge = "start" | "end";

/** "Today", "Yesterday" or a weekday, for that word in any letter case or a weekday's first three letters. */
export function dayName(text: string): string | undefined {
  const word = text.trim().toLowerCase();
  const isTyped = (name: string) => name.toLowerCase() === word;
  return ["Today", "Yesterday"].find(isTyped) ?? WEEKDAYS.find((name) => isTyped(name) || isTyped(name.slice(0, 3)));
}

/** A weekday is the latest one, which may be today. Days are counted on the calendar, since not all have 24 hours. */
function dateNamed(name: string, now: number): string {
  const date = new Date(now);
  const weekday = WEEKDAYS.indexOf(name);
  const back = weekday < 0 ? Number(name === "Yesterday") : (date.getDay() - weekday + 7) % 7;
  return localDay(new Date(date.getFullYear(), date.getMonth(), date.getDate() - back, 12));
}

function read(text: string, edge: Edge, now: number): Date | undefined {
  const [, count, unit = ""] = SPAN.exec(text) ?? [];
  if (count) return new Date(now - Number(count) * (SPAN_UNITS[unit] ?? NaN));
  const name = dayName(text);
  const [, day, time] = DATE_AND_TIME.exec(name ? dateNamed(name, now) : text) ?? [];
  // Date takes February 30 for a day in March.
  if (!day || localDay(startOfDay(day)) !== day) return undefined;
  if (time) return new Date(`${day}T${time.toUpperCase()}`);
  const date = startOfDay(day);
  if (edge === "start") return date;
  date.setHours(24, 0, 0, 0);
  return new Date(date.getTime() - 1);
}

/** Reads a local date, a day's name, an ISO 8601 time or a span back from now. Undefined for anything else. */
export function readTime(text: string, edge: Edge, now: number): Date | undefined {
  const date = read(text.trim(), edge, now);
  return date && !Number.isNaN(date.getTime()) ? date : undefined;
}
