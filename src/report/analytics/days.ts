// Days are already in the user's time zone. Counted as UTC, they are all equally long.
import { groupBy } from "../../model/collections";

const DAY = 86_400_000;
const WEEK = 7;

const numberOf = (day: string) => Date.parse(day) / DAY;
const dayOf = (number: number) => new Date(number * DAY).toISOString().slice(0, 10);

export interface Period<Day> {
  since: string;
  until: string;
  days: Day[];
}

/** At most `most` equal periods without gaps, which end on the last day: days if those fit, else whole weeks. */
export function periodsOf<Day extends { key: string }>(days: readonly Day[], most: number): Period<Day>[] {
  const first = days[0];
  const last = days.at(-1);
  if (!first || !last) return [];
  const end = numberOf(last.key);
  const span = Math.max(WEEK, end - numberOf(first.key) + 1);
  const length = span <= most ? 1 : WEEK * Math.ceil(span / most / WEEK);
  const byAge = groupBy(days, ({ key }) => Math.floor((end - numberOf(key)) / length));
  return Array.from({ length: Math.ceil(span / length) }, (_, age) => ({
    since: dayOf(end - (age + 1) * length + 1),
    until: dayOf(end - age * length),
    days: byAge.get(age) ?? [],
  })).reverse();
}

/** The days of "2026-03", after a blank for each weekday from Monday that comes before the first. */
export function monthGrid(month: string): (string | undefined)[] {
  const first = `${month}-01`;
  const blanks = (new Date(first).getUTCDay() + WEEK - 1) % WEEK;
  const days = Array.from({ length: 31 }, (_, index) => dayOf(numberOf(first) + index));
  return [...Array<undefined>(blanks), ...days.filter((day) => day.startsWith(month))];
}
