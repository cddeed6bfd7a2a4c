import { type Lesson, type LessonMoment, type Quote, type Retry } from "../../model/lessons/lesson";
import { formatDate } from "../format";
import { joined } from "../joined";
import { countText, headingOf, OCCASIONS, olderLeftOut, SECTIONS, shownText, whyNoLessons } from "../lesson-wording";
import { lessonMarkdown, lessonsMarkdown } from "../lessons-markdown";
import type { LessonsState } from "./analytics-report";
import { Card, Question } from "./card";
import { Link, toEvent } from "./links";

/** The others are behind a click. A retry takes three lines. */
const SHOWN = { correction: 2, command: 1 };

const When = ({ moment }: { moment: LessonMoment }) => (
  <Link action={toEvent(moment)} tip="Open this moment in the timeline">
    {moment.timestamp ? formatDate(moment.timestamp) : "Open"}
  </Link>
);

const QuoteRow = ({ quote }: { quote: Quote }) => (
  <li>
    <span>
      <q>{shownText(quote.text)}</q> <span class="muted">{OCCASIONS[quote.occasion]}</span>
    </span>
    <When moment={quote} />
  </li>
);

const RetryRow = ({ retry }: { retry: Retry }) => (
  <li>
    <dl>
      {Object.entries({ Failed: retry.failed, Error: retry.error, Worked: retry.worked }).map(([label, text]) => [
        <dt class="muted">{label}</dt>,
        <dd>
          <code>{shownText(text)}</code>
        </dd>,
      ])}
    </dl>
    <When moment={retry} />
  </li>
);

/** No text from a transcript has it, once it is on one line. */
const AROUND_CODE = "\n";

function Heading({ lesson }: { lesson: Lesson }) {
  const text = headingOf(lesson, { said: (words) => words, code: (code) => AROUND_CODE + code + AROUND_CODE });
  return <h4>{text.split(AROUND_CODE).map((part, at) => (at % 2 === 1 ? <code>{part}</code> : part))}</h4>;
}

function LessonItem({ lesson }: { lesson: Lesson }) {
  const rows =
    lesson.kind === "correction"
      ? lesson.quotes.map((quote) => <QuoteRow quote={quote} />)
      : lesson.retries.map((retry) => <RetryRow retry={retry} />);
  const shown = SHOWN[lesson.kind];
  return (
    <article class="lesson">
      <header>
        <Heading lesson={lesson} />
        <span class="muted">{countText(lesson)}</span>
        <Link action={{ kind: "copy", text: lessonMarkdown(lesson) }} tip="Copy this lesson as Markdown">
          Copy
        </Link>
      </header>
      <ul>{rows.slice(0, shown)}</ul>
      {rows.length > shown && (
        <details>
          <summary class="muted">
            {rows.length - shown} more
            {rows.length < lesson.sessionCount && ` of the other ${String(lesson.sessionCount - shown)}`}
          </summary>
          <ul>{rows.slice(shown)}</ul>
        </details>
      )}
    </article>
  );
}

function Found({ lessons }: { lessons: readonly Lesson[] }) {
  return (
    <div class="pair">
      {SECTIONS.map(([kind, title]) => {
        const some = lessons.filter((lesson) => lesson.kind === kind);
        const copy = <Link action={{ kind: "copy", text: lessonsMarkdown(some) }}>Copy all as Markdown</Link>;
        return (
          some.length > 0 && (
            <Card title={title} controls={copy}>
              {some.map((lesson) => (
                <LessonItem key={headingOf(lesson)} lesson={lesson} />
              ))}
            </Card>
          )
        );
      })}
    </div>
  );
}

const NOTE = "What recurs across sessions, in the words that were typed. It may belong in a CLAUDE.md or an AGENTS.md.";

function statusOf(state: LessonsState | undefined): string | undefined {
  if (!state) return "Looking for what recurs…";
  if (state.kind === "unavailable") return state.reason;
  return state.lessons.length === 0 ? whyNoLessons(state.looked) : undefined;
}

export function LessonsSection({ state }: { state?: LessonsState }) {
  const ready = state?.kind === "ready" ? state : undefined;
  const status = statusOf(state);
  return (
    <Question title="What should agents learn?" note={joined(" ", [NOTE, ready && olderLeftOut(ready.looked)])}>
      {status === undefined ? <Found lessons={ready?.lessons ?? []} /> : <p class="card muted">{status}</p>}
    </Question>
  );
}
