import { InvalidArgumentError } from "commander";
import { type Edge, readTime, TIME_FORMS } from "../report/typed-time";

/** Gives the time in UTC. */
export function parseTime(text: string, edge: Edge, now = Date.now()): string {
  const date = readTime(text, edge, now);
  if (!date) throw new InvalidArgumentError(TIME_FORMS);
  return date.toISOString();
}
