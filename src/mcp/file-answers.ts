import path from "node:path";
import type { FileHistoryEntry } from "../model/answers";
import { type BlameRange, type FileBlame, linesIn, rangesWithin } from "../model/blame";
import { groupBy } from "../model/collections";
import { UserError } from "../model/errors";
import { isAbsolutePath } from "../model/paths";
import { formatLines, plural } from "../report/format";
import { dotted, lines } from "../report/joined";
import { answerOf, inQuotes, type Paging, pageOf, reasonLines, sessionLine } from "./answer-text";
import { type Inquiry, sessionsInScope } from "./inquiry";

const MOST_SPANS = 12;

const absolute = ({ folder }: Inquiry, given: string) => (isAbsolutePath(given) ? given : path.resolve(folder, given));

function entryText({ session, timestamp, eventId, reason, ...did }: FileHistoryEntry): string {
  const counted = (count: number, noun: string) => count > 0 && plural(count, noun);
  return lines(
    `## ${sessionLine(session, timestamp)}`,
    dotted(
      did.edits > 0 && `${plural(did.edits, "edit")}, ${formatLines(did)}`,
      counted(did.failedEdits, "failed edit"),
      counted(did.rejectedEdits, "rejected edit"),
      counted(did.unconfirmedEdits, "unconfirmed edit"),
      counted(did.reads, "read"),
      eventId && `event ${eventId}`,
    ),
    reasonLines(reason),
  );
}

export async function fileSessions(inquiry: Inquiry, given: string, paging: Paging): Promise<string> {
  const inScope = await sessionsInScope(inquiry);
  const history = await inquiry.service.fileHistory(absolute(inquiry, given));
  const { items, status } = pageOf(
    history.filter(({ session }) => inScope.has(session.id)),
    "session",
    paging,
  );
  const order =
    items.length > 0
      ? "Those that edited come first, newest first."
      : "Give the whole path from the project's folder, or search by words.";
  return answerOf(`Sessions that touched ${inQuotes(given, 300)}`, `${status} ${order}`, ...items.map(entryText));
}

function editText(ranges: [BlameRange, ...BlameRange[]], { sessions }: FileBlame): string {
  const [edit] = ranges;
  const session = sessions.find(({ id }) => id === edit.sessionId);
  const spans = ranges.map(({ start, end }) => (start === end ? String(start) : `${String(start)}-${String(end)}`));
  return lines(
    `## Lines ${spans.slice(0, MOST_SPANS).join(", ")}${spans.length > MOST_SPANS ? ", …" : ""}`,
    dotted(session && sessionLine(session, edit.timestamp), `event ${edit.eventId}`),
    reasonLines(edit),
  );
}

export interface BlameQuestion {
  path: string;
  startLine?: number;
  endLine?: number;
  /** In place of the file on disk. */
  text?: string;
}

export async function lineAuthors(inquiry: Inquiry, question: BlameQuestion, paging: Paging): Promise<string> {
  const { startLine = 1, endLine = Infinity, text } = question;
  if (endLine < startLine) throw new UserError("end_line comes before start_line.");
  const inScope = await sessionsInScope(inquiry);
  const blame = await inquiry.service.blame(absolute(inquiry, question.path), { text });
  const ranges = rangesWithin(blame.ranges, startLine, endLine).filter(({ sessionId }) => inScope.has(sessionId));
  const { items, status } = pageOf([...groupBy(ranges, ({ eventId }) => eventId).values()], "edit", paging);
  const span = `lines ${String(startLine)} to ${endLine === Infinity ? "the end" : String(endLine)}`;
  return answerOf(
    `Who wrote ${inQuotes(question.path, 300)}, ${span}`,
    `Sessions wrote ${plural(linesIn(ranges), "line")} of these, in ${status} No known session wrote the others.`,
    ...items.map((edit) => editText(edit, blame)),
  );
}
