// What the editor says about a line. All transcript text passes through `literal` or stands in a code block.
import { agentLabel } from "../../model/agent-labels";
import type { BlameRange, FileBlame } from "../../model/blame";
import type { ClaimedRange } from "../../model/claims";
import type { Session } from "../../model/session";
import type { EditStory } from "../../model/why/story";
import { claimCaveat, claimCommit, claimTitle, confirmedText, namedLines } from "../../report/claim-wording";
import { codeBlock } from "../../report/export/markdown-text";
import { formatAge, formatDateTime, plural } from "../../report/format";
import { dotted, joined, paragraphs } from "../../report/joined";
import { colleagueOf, quotesOf, UNCONFIRMED, whyNoReason } from "../../report/story-wording";
import type { Invocation, LinesTarget } from "../invoke";
import { facts, literal } from "../rows/tooltips";
import { oneLine, reasonText, unmarked } from "../rows/wording";
import { rangeAt } from "./line-ranges";

/** The only commands that a link in a hover may run. */
export const LINKED_COMMANDS = [
  "backstory.explainLines",
  "backstory.openSession",
  "backstory.showChanges",
  "backstory.resume",
] as const;

const LONGEST_NAME = 30;

export interface BlamedLine {
  range: BlameRange;
  session: Session;
}

/** `line` counts from 1. */
export function blamedLineAt({ ranges, sessions }: FileBlame, line: number): BlamedLine | undefined {
  const range = rangeAt(ranges, line);
  const session = range && sessions.find(({ id }) => id === range.sessionId);
  return session && { range, session };
}

/** A line of which only a note or a trailer speaks. */
export interface ClaimedLine {
  claim: ClaimedRange;
  /** Those that can be opened. */
  sessions: Session[];
}

export type AnsweredLine = BlamedLine | ClaimedLine;

export function answerAt(blame: FileBlame, line: number): AnsweredLine | undefined {
  const claim = rangeAt(blame.claims ?? [], line);
  return claim ? { claim, sessions: blame.sessions } : blamedLineAt(blame, line);
}

/** "Codex", or for a colleague's session "Ada, Codex". */
export function whoOf({ range, session }: BlamedLine): string {
  const colleague = colleagueOf(session);
  return joined(", ", [colleague && oneLine(colleague, LONGEST_NAME), agentLabel(range.agent)]);
}

/** An edit with no time of its own has its session's. */
export const timeOf = ({ range, session }: BlamedLine): string => range.timestamp ?? session.modifiedTime;

export const whoAndWhen = (blamed: BlamedLine, now: number): string =>
  `${whoOf(blamed)}, ${formatAge(timeOf(blamed), now)}`;

/** "Codex, 5d ago · Fix the rounding" */
export function lineNote(blamed: AnsweredLine, now: number, promptLength: number): string {
  if ("claim" in blamed) {
    const { claim } = blamed;
    return dotted(`${claimTitle(claim)}, ${formatAge(claim.timestamp, now)}`, oneLine(claim.subject, promptLength));
  }
  const { range, session } = blamed;
  const why = range.prompt === undefined ? (whyNoReason(session) ?? oneLine(session.title)) : reasonText(range);
  return dotted(whoAndWhen(blamed, now), oneLine(why, promptLength));
}

function link(label: string, hint: string, ...[command, ...args]: Invocation): string {
  // The editor decodes the query twice, and a bracket would end the link.
  const json = JSON.stringify(args).replace(/[%()]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  return `[${label}](command:${command}?${encodeURIComponent(json)} "${hint}")`;
}

const whyLink = (target: LinesTarget) => link("Why?", "Show this line's story", "backstory.explainLines", target);

function links(
  { range: { sessionId, eventId, recordedPath: path }, session }: BlamedLine,
  target: LinesTarget,
): string {
  return dotted(
    whyLink(target),
    link("Open Timeline", "Show this edit in its session", "backstory.openSession", { sessionId, eventId }),
    link("Show Changes", "Compare before and after this edit", "backstory.showChanges", { sessionId, path, eventId }),
    !session.isEditorOnly &&
      !session.isColleagues &&
      link("Resume Session", "Continue this session in a terminal", "backstory.resume", { sessionId }),
  );
}

function diffBlock({ diff, omitted }: EditStory): string | undefined {
  if (diff.length === 0) return undefined;
  return paragraphs(codeBlock(diff.join("\n"), "diff"), omitted > 0 && `*${plural(omitted, "more changed line")}*`);
}

/** Markdown: why the answer lacks some of git's evidence. */
export const warningsText = ({ warnings = [] }: FileBlame): string =>
  paragraphs(...warnings.map((warning) => `*${literal(oneLine(warning, 400))}*`));

const plain = (text?: string) => text && unmarked(text);

const quotes = (story: EditStory) =>
  paragraphs(...quotesOf(story).map(([label, texts]) => `**${label}:** ${texts.map(literal).join("  \n")}`));

const aside = (text: string | undefined) => text && `*${literal(text)}*`;

/** Only a session that was read gets a link. A trailer's URL stays text. */
function claimText({ claim, sessions }: ClaimedLine, target: LinesTarget, now: number): string {
  const about = dotted(formatAge(claim.timestamp, now), oneLine(claimCommit(claim)));
  const named = namedLines(claim, sessions).map(({ text, session }) =>
    dotted(
      literal(oneLine(text, 400)),
      session && link("Open Timeline", "Show this session", "backstory.openSession", { sessionId: session.id }),
    ),
  );
  return paragraphs(
    [`**${literal(claimTitle(claim))}**`, literal(about), whyLink(target)].join("  \n"),
    named.join("  \n"),
    aside(claimCaveat(claim)),
  );
}

/** Markdown. A hover is low, so the links come early. */
export function hoverText(blamed: AnsweredLine, target: LinesTarget, now: number, story?: EditStory): string {
  if ("claim" in blamed) return claimText(blamed, target, now);
  const { range, session } = blamed;
  const about = dotted(whoAndWhen(blamed, now), formatDateTime(timeOf(blamed)), range.model && oneLine(range.model));
  return paragraphs(
    [`**${literal(oneLine(session.title, 80))}**`, literal(about), links(blamed, target)].join("  \n"),
    (story?.ask ?? story?.explanation)
      ? quotes(story)
      : facts({ Prompt: plain(range.prompt), "In answer to": plain(range.approves) }),
    aside(whyNoReason(session)),
    aside(range.source && confirmedText(range.source)),
    aside(range.unconfirmed && UNCONFIRMED),
    story && diffBlock(story),
  );
}
