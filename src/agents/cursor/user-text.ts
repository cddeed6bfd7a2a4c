// A user's record holds what the person typed, with what Cursor attached around it.
import { isoTime } from "../json";

const OPENING = "<user_query>";
const CLOSING = "</user_query>";
const TIME_TAG = /<timestamp>([^<]{0,100})<\/timestamp>/;
const WRITTEN_TIME =
  /([a-z]{3})[a-z]*\.? (\d\d?), (\d{4})(?:,| at)? (\d\d?):(\d\d)(?::(\d\d))? ?(?:([ap])m)? ?\((?:UTC|GMT)(?:([+−-])(\d\d?)(?::?(\d\d))?)?\)/i;
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

/** From "Monday, Jul 6, 2026, 2:15 PM (UTC+5:30)". Without its offset it names no certain time. */
function timeIn(written: string): string | undefined {
  const match = WRITTEN_TIME.exec(written.replace(/\s+/g, " "));
  if (!match) return /(?:Z|[+-]\d\d:\d\d)$/.test(written) ? isoTime(written) : undefined;
  const [, monthName = "", day, year, hours, minutes, seconds = 0, half, sign, zoneHours = 0, zoneMinutes = 0] = match;
  const month = MONTHS.indexOf(monthName.toLowerCase());
  if (month < 0) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  const minutesAhead = (Number(zoneHours) * 60 + Number(zoneMinutes)) * (sign === "+" ? 1 : -1);
  return isoTime(Date.UTC(Number(year), month, Number(day), hour, Number(minutes) - minutesAhead, Number(seconds)));
}

export function splitUserText(text: string): { typed: string; injected: string; time?: string } {
  const start = text.indexOf(OPENING);
  const end = text.lastIndexOf(CLOSING);
  const hasQuery = start >= 0 && end > start;
  const around = hasQuery ? text.slice(0, start) + text.slice(end + CLOSING.length) : text;
  const tag = TIME_TAG.exec(around);
  // Further on in a bare text, the tag is the person's own.
  const written = hasQuery || tag?.index === 0 ? tag?.[1] : undefined;
  const rest = (written === undefined ? around : around.replace(TIME_TAG, "")).trim();
  const time = written === undefined ? undefined : timeIn(written);
  if (hasQuery) return { typed: text.slice(start + OPENING.length, end).trim(), injected: rest, time };
  return /^<[a-z]+_[a-z_]+>/.test(rest) ? { typed: "", injected: rest, time } : { typed: rest, injected: "", time };
}
