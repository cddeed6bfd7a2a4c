// A time as people type it, on the command line and in the editor's filters.
import { localDay, startOfDay } from "./format";

export const TIME_FORMS = "Give a date (2026-03-01), a time (2026-03-01T14:30) or a span (30m, 12h, 7d, 2w).";

const HOUR = 3_600_000;
const SPAN_UNITS: Record<string, number> = { m: HOUR / 60, h: HOUR, d: 24 * HOUR, w: 7 * 24 * HOUR };
export const SPAN = /^(\d{1,5})([mhdw])$/;
const DATE_AND_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?))?$/i;

/** Which end of a day a bare date stands for. */
export type Edge = "start" | "end";

function read(text: string, edge: Edge, now: number): Date | undefined {
  const [, count, unit = ""] = SPAN.exec(text) ?? [];
  if (count) return new Date(now - Number(count) * (SPAN_UNITS[unit] ?? NaN));
  const [, day, time] = DATE_AND_TIME.exec(text) ?? [];
  // Date takes February 30 for a day in March.
  if (!day || localDay(startOfDay(day)) !== day) return undefined;
  if (time) return new Date(`${day}T${time.toUpperCase()}`);
  const date = startOfDay(day);
  if (edge === "start") return date;
  date.setHours(24, 0, 0, 0);
  return new Date(date.getTime() - 1);
}

/** Reads a local date, an ISO 8601 time or a span back from now. Undefined for anything else. */
export function readTime(text: string, edge: Edge, now: number): Date | undefined {
  const date = read(text.trim(), edge, now);
  return date && !Number.isNaN(date.getTime()) ? date : undefined;
}
