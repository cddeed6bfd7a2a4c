import type { Slice } from "../../model/analytics/insights";
import { formatDate, startOfDay } from "../format";
import { useChoice } from "../page/choice";
import { Marks } from "../page/marks";
import { LinkedTable, tipOf } from "./bars-card";
import { ChartCard, Question } from "./card";
import { dayRows } from "./daily-card";
import { monthGrid } from "./days";
import { Link } from "./links";

const TITLE = "Activity by day";
const SHADES = [1, 2, 3, 4];
const WEEKDAYS = ["M", "T", "W", "T", "F", "S", "S"];

const activityOf = (day: Slice) => day.promptCount + day.toolCalls;
const monthOf = (day?: Slice) => Number(day?.key.slice(5, 7));

function Calendar({ year, days }: { year: string; days: readonly Slice[] }) {
  const table = dayRows(days);
  const byKey = new Map(days.map((day) => [day.key, day]));
  const most = Math.max(1, ...days.map(activityOf));
  const first = monthOf(days[0]);
  const last = monthOf(days.at(-1));
  const months = Array.from({ length: last - first + 1 }, (_, n) => `${year}-${String(first + n).padStart(2, "0")}`);

  function cell(key: string | undefined) {
    if (key === undefined) return <span />;
    const day = byKey.get(key);
    if (!day) return <span class="day" />;
    // By the root, so that one very busy day does not wash out the rest.
    const shade = Math.max(1, Math.ceil(SHADES.length * Math.sqrt(activityOf(day) / most)));
    const tabIndex = day === days.at(-1) ? 0 : -1;
    return <Link class={`day shade-${shade}`} action={table.action(day)} tip={tipOf(table, day)} tabIndex={tabIndex} />;
  }

  return (
    <Marks class="calendar" label={`Days of ${year}`}>
      {months.map((month) => (
        <div class="month" key={month}>
          <p>{formatDate(startOfDay(`${month}-01`)).replace(" 1,", "")}</p>
          {WEEKDAYS.map((letter) => (
            <span class="muted" aria-hidden="true">
              {letter}
            </span>
          ))}
          {monthGrid(month).map(cell)}
        </div>
      ))}
    </Marks>
  );
}

export function CalendarSection({ days }: { days: readonly Slice[] }) {
  const [latest = "", ...earlier] = new Set(days.map(({ key }) => key.slice(0, 4)).reverse());
  const [year, buttons] = useChoice("Year", [latest, ...earlier]);
  const ofYear = days.filter(({ key }) => key.startsWith(year));
  return (
    <Question title="When?" note="Prompts and tool calls on each day, in your time zone.">
      <ChartCard
        title={TITLE}
        controls={earlier.length > 0 && buttons}
        table={<LinkedTable label={TITLE} {...dayRows(ofYear)} />}
      >
        <Calendar year={year} days={ofYear} />
        <p class="scale muted" aria-hidden="true">
          Less
          {SHADES.map((shade) => (
            <span class={`day shade-${shade}`} />
          ))}
          More
        </p>
      </ChartCard>
    </Question>
  );
}
