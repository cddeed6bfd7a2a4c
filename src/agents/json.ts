// No format is a stable API, so every value of a record is checked as it is taken.
import { jsonRefusal } from "./reading/json-limits";

export type Json = Record<string, unknown>;

export const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const NOTHING: Json = Object.freeze({});

/** An empty object for anything else, so that look-ups can be chained. */
export const object = (value: unknown): Json => (isObject(value) ? value : NOTHING);
export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const objects = (value: unknown): Json[] => {
  const items = list(value);
  return items.every(isObject) ? items : items.filter(isObject);
};
export const string = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** For `String` and `Number`, which throw on an object that has a field named "toString". */
export const scalar = (value: unknown): unknown => (typeof value === "object" && value !== null ? undefined : value);

/** A string with something in it. */
export const filled = (value: unknown): string | undefined =>
  typeof value === "string" && value.trim() !== "" ? value : undefined;

/** A number that is not negative, also one written as text. */
export function count(value: unknown): number | undefined {
  const number = typeof value === "string" && /^\d+(?:\.\d+)?$/.test(value) ? Number(value) : value;
  return typeof number === "number" && number >= 0 && number <= Number.MAX_SAFE_INTEGER ? number : undefined;
}

const CANONICAL_TIME = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const YEAR_10000 = 253_402_300_800_000;

/** As milliseconds these would be in the first months of 1970. As seconds they are the years 2001 to 2286. */
const areSeconds = (time: number) => time >= 1e9 && time < 1e10;

/** ISO 8601 in UTC with milliseconds, from any ISO time or from the seconds or milliseconds since 1970. */
export function isoTime(value: unknown): string | undefined {
  if (typeof value === "string" && CANONICAL_TIME.test(value)) return value;
  const time = typeof value === "string" && /^\d{4}-/.test(value) ? Date.parse(value) : count(value);
  if (time === undefined || !(time > 0 && time < YEAR_10000)) return undefined;
  return new Date(areSeconds(time) ? time * 1000 : time).toISOString();
}

function millisecondOfHour(time: string): number {
  const digit = (at: number) => time.charCodeAt(at) - 48;
  const seconds = (digit(14) * 10 + digit(15)) * 60 + digit(17) * 10 + digit(18);
  return seconds * 1000 + digit(20) * 100 + digit(21) * 10 + digit(22);
}

/** The milliseconds between two results of `isoTime`. Most lie in one hour, which needs no slow `Date.parse`. */
export function elapsedMs(from: string, to: string): number {
  for (let at = 12; at >= 0; at--) {
    if (from.charCodeAt(at) !== to.charCodeAt(at)) return Math.max(0, Date.parse(to) - Date.parse(from));
  }
  return Math.max(0, millisecondOfHour(to) - millisecondOfHour(from));
}

/** The value of a JSON text. Throws if it is none, or is past a limit. */
export function parseDocument(text: string): unknown {
  const refusal = jsonRefusal(text);
  if (refusal) throw new Error(refusal);
  return JSON.parse(text);
}

/** The value of a JSON text, or undefined if it is none. */
export function parseJson(text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : parseDocument(text);
  } catch {
    return undefined;
  }
}

export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  for (const key in value) if (nestsDeeperThan((value as Json)[key], levels - 1)) return true;
  return false;
}
