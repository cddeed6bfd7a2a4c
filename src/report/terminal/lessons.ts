import type { Lesson, LessonMoment, Lessons, Quote, Retry } from "../../model/lessons/lesson";
import { localDay } from "../format";
import { dotted, lines, paragraphs } from "../joined";
import { countText, headingOf, MOMENTS_SHOWN, OCCASIONS, olderLeftOut, SECTIONS, shownText } from "../lesson-wording";
import type { ListLayout } from "./sessions";
import { wrapLine } from "./table";

const INDENT = "    ";

const indented = (text: string, { width }: ListLayout) =>
  lines(...wrapLine(text, width - INDENT.length).map((line) => INDENT + line));

const placeOf = ({ sessionId, eventId, timestamp }: LessonMoment, { shortId }: ListLayout, note?: string) =>
  `${INDENT}  ${dotted(`${shortId(sessionId)} --event ${eventId}`, timestamp && localDay(timestamp), note)}`;

const quoteText = (quote: Quote, layout: ListLayout) =>
  lines(indented(`“${shownText(quote.text)}”`, layout), placeOf(quote, layout, OCCASIONS[quote.occasion]));

const exampleText = ({ failed, error, worked }: Retry, layout: ListLayout) =>
  lines(
    ...[`Failed: ${shownText(failed)}`, `Error: ${error}`, `Worked: ${shownText(worked)}`].map((line) =>
      indented(line, layout),
    ),
  );

function lessonText(lesson: Lesson, layout: ListLayout): string {
  const heading = wrapLine(dotted(headingOf(lesson), countText(lesson)), layout.width);
  if (lesson.kind === "correction")
    return lines(...heading, ...lesson.quotes.slice(0, MOMENTS_SHOWN).map((quote) => quoteText(quote, layout)));
  return lines(
    ...heading,
    ...lesson.retries.slice(0, 1).map((retry) => exampleText(retry, layout)),
    ...lesson.retries.slice(0, MOMENTS_SHOWN).map((retry) => placeOf(retry, layout)),
  );
}

export const lessonsText = ({ lessons, looked }: Lessons, layout: ListLayout): string =>
  paragraphs(
    ...SECTIONS.map(([kind, title]) => {
      const items = lessons.filter((lesson) => lesson.kind === kind).map((lesson) => lessonText(lesson, layout));
      return items.length > 0 && paragraphs(title, ...items);
    }),
    lines(
      olderLeftOut(looked),
      "`backstory show ID --event ID` shows a moment. --markdown prints a list for a CLAUDE.md or an AGENTS.md.",
    ),
  );
