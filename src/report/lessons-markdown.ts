// Lessons as a list to paste into an agent's instructions, such as a CLAUDE.md.
import type { Lesson } from "../model/lessons/lesson";
import { codeSpan, plainLine } from "./export/markdown-text";
import { lines, paragraphs } from "./joined";
import { countText, headingOf, type Marks, MOMENTS_SHOWN, SECTIONS, shownText } from "./lesson-wording";
import { terminalLine } from "./terminal-text";

const MARKS: Marks = {
  // In a CLAUDE.md, "@path" would import that file.
  said: (text) => plainLine(text).replace(/(?<!\S)@/g, "\\@"),
  code: (text) => codeSpan(terminalLine(text)),
};

function detailsOf(lesson: Lesson): string[] {
  if (lesson.kind === "correction") {
    const texts = new Set(lesson.quotes.map(({ text }) => shownText(text)));
    return [...texts].slice(0, MOMENTS_SHOWN).map((text) => `“${MARKS.said(text)}”`);
  }
  const code = (text: string) => MARKS.code(shownText(text));
  return lesson.retries
    .slice(0, 1)
    .flatMap(({ failed, error, worked }) => [
      `Failed: ${code(failed)}`,
      `Error: ${code(error)}`,
      `Worked: ${code(worked)}`,
    ]);
}

export const lessonMarkdown = (lesson: Lesson): string =>
  lines(`- ${headingOf(lesson, MARKS)} (${countText(lesson)})`, ...detailsOf(lesson).map((line) => `  - ${line}`));

export const lessonsMarkdown = (lessons: readonly Lesson[]): string =>
  paragraphs(
    ...SECTIONS.map(([kind, title]) => {
      const items = lessons.filter((lesson) => lesson.kind === kind).map(lessonMarkdown);
      return items.length > 0 && paragraphs(`## ${title}`, lines(...items));
    }),
  );
