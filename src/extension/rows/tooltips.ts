import { agentLabel } from "../../model/agent-labels";
import type { Session, Tokens } from "../../model/session";
import { clip } from "../../model/text";
import { originFields } from "../../report/author-wording";
import { gitWorkOf, type Linked } from "../../report/commit-wording";
import { PARTIAL_NOTE } from "../../report/cost-wording";
import { formatCompact, formatDateTime, formatSessionDuration, plural } from "../../report/format";
import { dotted, paragraphs } from "../../report/joined";
import { oneLine } from "./wording";

/** Markdown that shows `text` as it is: no link, image, HTML or `$(icon)` in it takes effect. */
export const literal = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, "\\$&");

const LINE_BREAK = "  \n";

export function quoted(text: string): string {
  const lines = clip(text, 800).split(/[\r\n]+/);
  // Indentation would begin a code block, in which the escapes would show.
  return lines.flatMap((line) => (line.trim() ? [`> ${literal(line.trim())}`] : [])).join(LINE_BREAK);
}

/** One "Name: value" a line. What is unknown is left out. */
export const facts = (values: Record<string, string | undefined>): string =>
  Object.entries(values)
    .flatMap(([name, value]) => (value ? [`**${name}:** ${literal(oneLine(value))}`] : []))
    .join(LINE_BREAK);

/** `url` must have passed `webLink`. */
export const linked = ({ text, url }: Linked): string =>
  url ? `[${literal(oneLine(text))}](${url})` : literal(oneLine(text));

const MOST_LISTED = 5;

/** The latest pull requests and commits. */
const gitWorkText = (session: Session) =>
  gitWorkOf(session).map(([name, items]) => {
    const earlier = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} earlier`] : [];
    return [`**${name}:**`, ...items.slice(-MOST_LISTED).map(linked), ...earlier].join(LINE_BREAK);
  });

function tokensText({ input, output, cacheRead, cacheWrite }: Tokens, isPartial = false): string {
  const counts = { in: input, out: output, "cache read": cacheRead, "cache write": cacheWrite };
  const text = dotted(...Object.entries(counts).map(([name, n]) => n !== undefined && `${formatCompact(n)} ${name}`));
  return isPartial ? `${text} ${PARTIAL_NOTE}` : text;
}

/** `here` holds facts about the row that it is shown for, which come first. */
export const sessionTooltip = (session: Session, here: Record<string, string | undefined> = {}): string =>
  paragraphs(
    `**${literal(oneLine(session.title))}**`,
    facts(here),
    facts({
      ...originFields(session),
      Agent: agentLabel(session.agent),
      Started: formatDateTime(session.startTime),
      Duration: session.durationMs === undefined ? undefined : formatSessionDuration(session.durationMs),
      Activity: dotted(plural(session.promptCount, "prompt"), plural(session.toolCalls, "tool call")),
      Folder: session.cwd,
      Repository: session.repository,
      Branch: session.branch,
      Model: session.models?.join(", "),
      Tokens: session.tokens && tokensText(session.tokens, session.hasPartialTokens),
      Archived: session.archived && "the agent no longer has the whole transcript",
      Session: session.id,
    }),
    ...gitWorkText(session),
  );
