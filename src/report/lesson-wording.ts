// Lessons in words, for the terminal, the page and Markdown alike.
import {
  type CommandLesson,
  FEWEST_SESSIONS,
  type Lesson,
  type Lessons,
  type Occasion,
  type Stance,
} from "../model/lessons/lesson";
import { oneLine } from "../model/text";
import { plural } from "./format";
import { joined } from "./joined";

export const SECTIONS: [kind: Lesson["kind"], title: string][] = [
  ["correction", "What agents keep being told"],
  ["command", "Commands that keep failing"],
];

/** More are in the JSON, and behind a click on the page. */
export const MOMENTS_SHOWN = 3;
const LONGEST_SHOWN = 240;
const MOST_WORDS = 3;

export const shownText = (text: string): string => oneLine(text, LONGEST_SHOWN);

export const OCCASIONS: Record<Occasion, string | undefined> = {
  rejection: "with a rejection",
  interruption: "after an interruption",
  prompt: undefined,
};

const DONE: Record<Stance, string> = { forbade: "said", asked: "asked for", reported: "reported", repeated: "said" };

export const countText = (lesson: Lesson): string =>
  `${lesson.kind === "command" ? "seen" : DONE[lesson.stance]} in ${plural(lesson.sessionCount, "session")}`;

/** How a surface shows words from a transcript. */
export interface Marks {
  said: (text: string) => string;
  code: (text: string) => string;
}

const PLAIN: Marks = { said: (text) => text, code: (text) => `\`${text}\`` };

function commandHeading({ command, dropped, added }: CommandLesson, { code }: Marks): string {
  const named = (word: string) => code(shownText(word)) + (word.startsWith("*.") ? " files" : "");
  const listed = (how: string, words: string[]) =>
    words.length > 0 && `${how} ${words.slice(0, MOST_WORDS).map(named).join(", ")}`;
  const [, subcommand = ""] = command.split(" ");
  const isReplaced = added.length === 0 && /^[a-z]+$/.test(subcommand) && dropped.includes(subcommand);
  const change = isReplaced
    ? `with something else in place of ${code(subcommand)}`
    : joined(" and ", [listed("with", added), listed("without", dropped)]);
  return `${code(shownText(command))} failed, then worked ${change}`;
}

export const headingOf = (lesson: Lesson, marks = PLAIN): string =>
  lesson.kind === "command" ? commandHeading(lesson, marks) : `“${marks.said(shownText(lesson.heading))}”`;

export const olderLeftOut = ({ sessions, olderSessions }: Lessons["looked"]): string | undefined =>
  olderSessions > 0 ? `Only the latest ${plural(sessions, "session")} were looked at.` : undefined;

export function whyNoLessons({ sessions, remarks, failedCommands }: Lessons["looked"]): string {
  if (sessions < FEWEST_SESSIONS) return "No lessons: a lesson must recur across sessions, and there is only one.";
  if (remarks + failedCommands === 0)
    return "No lessons: these sessions have no prompt after their first, and no command that failed.";
  return (
    `No lessons: among ${plural(remarks, "later prompt")} and ${plural(failedCommands, "failed command")}, ` +
    "no correction and no fix recurs across sessions. Outside English, only the very same words are recognised."
  );
}
