// What the terminal and the editor say about the steps of a line's story.
import type { Session } from "../model/session";
import type { LineStory, Step } from "../model/why/story";
import { plural } from "./format";
import { dotted } from "./joined";

const SHORT_COMMIT = 7;

export const shortCommit = (id: string): string => id.slice(0, SHORT_COMMIT);

/** Whose session it is, unless it is the user's own. */
export const colleagueOf = ({ isColleagues, author }: Pick<Session, "isColleagues" | "author">): string | undefined =>
  isColleagues && (author?.name || author?.email || "A colleague");

/** What stands in place of the reason for an edit whose session was shared without it. */
export const whyNoReason = (session: Session | undefined): string | undefined =>
  session?.sharedLevel === "lines" ? "Its conversation was not shared." : undefined;

export const UNCONFIRMED = "The transcript does not record whether this edit was made.";

export const ROLE_LABELS: Record<Step["role"], string> = {
  current: "Current",
  earlier: "Earlier",
  notKept: "Not kept",
  rejected: "Rejected",
};

/** "cart.js:12-20" */
export const placeOf = (name: string, { start, end }: Pick<LineStory, "start" | "end">): string =>
  `${name}:${start}${end > start ? `-${end}` : ""}`;

/** The quotations of a step, each with its label. */
export function quotesOf({
  ask,
  explanation,
  response,
}: Pick<Step, "ask" | "explanation" | "response">): [label: string, lines: string[]][] {
  const quotes = { Asked: ask, Agent: explanation, Then: response };
  return Object.entries(quotes).flatMap(([label, text]) => (text ? [[label, text.split("\n")]] : []));
}

export const commitText = ({ commit, subject, author }: Step): string | undefined =>
  commit && dotted(`${shortCommit(commit)} ${subject ?? ""}`, author);

/** What the steps leave unsaid. */
export function storyNotes({ steps, lines, omittedSteps, unexplainedLines = [], warnings }: LineStory): string[] {
  const which =
    steps.length === 0 ? "these lines" : plural(unexplainedLines.length, "of these lines", "of these lines");
  const subject = lines.length === 1 ? "this line" : which;
  const inGit = warnings ? "git could not tell who did" : "no commit has been found for it";
  return [
    ...(steps.length === 0 && lines.every((line) => line.trim() === "")
      ? ["No edit is known for a blank line here."]
      : []),
    ...(unexplainedLines.length > 0 ? [`No session that Backstory has read wrote ${subject}, and ${inGit}.`] : []),
    ...(omittedSteps ? [`${plural(omittedSteps, "older step")} left out. Ask about fewer lines to see them.`] : []),
  ];
}
