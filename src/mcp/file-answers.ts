import fs from "node:fs";
import type { FileHistoryEntry } from "../model/answers";
import { type BlameRange, type FileBlame, type LineRange, linesIn, rangesWithin } from "../model/blame";
import { splitLines } from "../model/changes";
import { type ClaimedRange, claimKey } from "../model/claims";
import { groupBy } from "../model/collections";
import { UserError } from "../model/errors";
import type { Outcome } from "../model/events";
import { isAbsolutePath, pathKey } from "../model/paths";
import type { Session } from "../model/session";
import { claimCaveat, claimCommit, claimTitle, confirmedText, namedLines } from "../report/claim-wording";
import { formatCount, plural } from "../report/format";
import { dotted, joined, lines, paragraphs } from "../report/joined";
import { UNCONFIRMED } from "../report/story-wording";
import { linesOf } from "../report/wording";
import { answerOf, inQuotes, listed, quoted, reasonLines, sessionLine } from "./answer-text";
import { absolute, type Caller, isInScope, sessionsInScope } from "./caller";
import { pageOf, type Paging } from "./paging";

const MOST = { spans: 12, events: 3, files: 3 };

async function entryText(caller: Caller, entry: FileHistoryEntry, files: string[]): Promise<string> {
  const { session, timestamp, eventId, reason, writes, ...did } = entry;
  const counted = (count: number, noun: string) => count > 0 && plural(count, noun);
  const attempts = (outcome: Outcome) => {
    const events = writes.filter((write) => write.outcome === outcome).map((write) => `event ${write.eventId}`);
    const some = listed([...new Set(events)], MOST.events);
    return events.length > 0 && `${plural(events.length, `${outcome} edit`)} (${some})`;
  };
  return lines(
    `## ${await sessionLine(caller, session, timestamp)}`,
    dotted(
      did.edits > 0 && joined(", ", [plural(did.edits, "edit"), linesOf(did)]),
      counted(did.unconfirmedEdits, "unconfirmed edit"),
      counted(did.reads, "read"),
      eventId && `event ${eventId}`,
    ),
    dotted(attempts("rejected"), attempts("failed")),
    files.length > 0 && `In ${listed(files, MOST.files)}`,
    await reasonLines(caller, session.id, reason),
  );
}

/** For each of these sessions, the files that `asked` stands for there, the most edited first. */
async function filesMeant({ service, scope }: Caller, asked: string, ids: string[]): Promise<string[][]> {
  const found = await service.sessionsByFile(asked, { filter: scope });
  return Promise.all(
    ids.map(async (id) => {
      const paths = new Set(found.find(({ session }) => session.id === id)?.accesses.map((one) => pathKey(one.path)));
      const files = (await service.sessionFiles(id)).filter((file) => paths.has(pathKey(file.path)));
      const labels = new Set(files.sort((a, b) => b.edits - a.edits).map(({ label }) => label));
      return (await service.masked(id, [...labels])).map((label) => inQuotes(label, 100));
    }),
  );
}

/** A relative path that names no file, now or in the past, is taken as a part of a path. */
export async function fileSessions(caller: Caller, given: string, paging: Paging): Promise<string> {
  const inScope = await sessionsInScope(caller);
  const historyOf = async (asked: string) =>
    (await caller.service.fileHistory(asked)).filter(({ session }) => inScope.has(session.id));
  const whole = absolute(caller, given);
  const exact = await historyOf(whole);
  const exists = fs.existsSync(whole);
  const isPart = exact.length === 0 && !exists && !isAbsolutePath(given) && !/^\.\.?[\\/]/.test(given);
  const { items, status } = pageOf(isPart ? await historyOf(given) : exact, "session", paging);
  const ids = items.map(({ session }) => session.id);
  const isOneFile = exists && fs.statSync(whole).isFile();
  const files = isOneFile ? [] : await filesMeant(caller, isPart ? given : whole, ids);
  const advice =
    items.length > 0
      ? "Those that edited come first, newest first. Give read_session a session and an event to see more."
      : caller.filter
        ? "Try fewer filters."
        : `Try ${exists ? "" : "a shorter part of the path, or "}search_sessions with a name from the code.`;
  return answerOf(
    `Sessions that touched ${isPart ? "a path that contains " : ""}${inQuotes(given, 300)}`,
    `${status} ${advice}`,
    ...(await Promise.all(items.map((entry, at) => entryText(caller, entry, files[at] ?? [])))),
  );
}

const spanOf = ({ start, end }: LineRange) => (start === end ? String(start) : `${String(start)}-${String(end)}`);

const headingOf = (ranges: readonly LineRange[]) => `## Lines ${listed(ranges.map(spanOf), MOST.spans)}`;

/** An edit's ask and explanation are a few quotations, each cut short already. */
const LONGEST_REASON = 1500;

async function editReasonLines(caller: Caller, range: BlameRange): Promise<string> {
  const { ask, explanation } = await caller.service.masked(range.sessionId, {
    ask: range.ask,
    explanation: range.explanation,
  });
  return paragraphs(
    ask ? `Asked:\n${quoted(ask, LONGEST_REASON)}` : await reasonLines(caller, range.sessionId, range),
    explanation && `The agent said:\n${quoted(explanation, LONGEST_REASON)}`,
  );
}

/** The lines that were written for one reason, perhaps in several edits. */
async function requestText(
  caller: Caller,
  ranges: [BlameRange, ...BlameRange[]],
  { sessions }: FileBlame,
): Promise<string> {
  const [first] = ranges;
  const session = sessions.find(({ id }) => id === first.sessionId);
  const edits = [...groupBy(ranges, ({ eventId }) => eventId)];
  const events = edits.map(
    ([id, own]) => `event ${id}${edits.length > 1 ? ` (from line ${String(own[0].start)})` : ""}`,
  );
  const source = ranges.find((range) => range.source)?.source;
  return lines(
    headingOf(ranges),
    dotted(session && (await sessionLine(caller, session, first.timestamp)), listed(events, MOST.events)),
    source && confirmedText(source),
    ranges.some(({ unconfirmed }) => unconfirmed) && UNCONFIRMED,
    await editReasonLines(caller, first),
  );
}

/** The lines of which a note or a commit's trailers say the same. Only `sessions` are shown as ones to read. */
async function claimText(
  caller: Caller,
  ranges: [ClaimedRange, ...ClaimedRange[]],
  sessions: Session[],
): Promise<string> {
  const [claim] = ranges;
  const named = namedLines(claim, sessions);
  const ids = named.flatMap(({ session }) => session?.id ?? []);
  const { title, commit, texts } = await caller.service.masked(ids, {
    title: claimTitle(claim),
    commit: claimCommit(claim),
    texts: named.map(({ text }) => text),
  });
  const shown = named.map(async ({ session }, at) =>
    session ? sessionLine(caller, session) : inQuotes(texts[at] ?? "", 300),
  );
  return lines(
    headingOf(ranges),
    dotted(inQuotes(title), `commit ${inQuotes(commit, 300)}`),
    ...(await Promise.all(shown)),
    claimCaveat(claim),
  );
}

function summaryOf(written: number, claimed: number, asked: number, status: string): string {
  if (written + claimed === 0)
    return "No known session wrote these lines. sessions_by_file also finds edits that were rejected or replaced.";
  const byGit = `notes or trailers speak of ${formatCount(claimed)}`;
  const all = plural(asked, "line");
  if (written === 0) return `Git's ${byGit} of ${all}, for ${status}`;
  return `Sessions wrote ${formatCount(written)} of ${all}${claimed > 0 ? `, and git's ${byGit} more` : ""}, for ${status}`;
}

export interface BlameQuestion {
  path: string;
  /** What the answer calls the file, if not its path. */
  label?: string;
  startLine?: number;
  endLine?: number;
  /** In place of the file on disk. */
  text?: string;
}

export async function lineAuthors(caller: Caller, question: BlameQuestion, paging: Paging): Promise<string> {
  const { startLine = 1, endLine = Infinity, text } = question;
  if (endLine < startLine) throw new UserError("end_line comes before start_line.");
  const inScope = await sessionsInScope(caller);
  const file = absolute(caller, question.path);
  if (text === undefined && !fs.existsSync(file))
    throw new UserError(
      `${file} does not exist. sessions_by_file finds a file by a part of its path, even a deleted one.`,
    );
  const blame = await caller.service.blame(file, { text, withReasons: true });
  const { length } = splitLines(text ?? fs.readFileSync(blame.path, "utf8"));
  const name = inQuotes(question.label ?? question.path, 300);
  if (startLine > length) throw new UserError(`${name} has ${length > 0 ? "only " : ""}${plural(length, "line")}.`);
  const last = Math.min(endLine, length);
  const ranges = rangesWithin(blame.ranges, startLine, last).filter(({ sessionId }) => inScope.has(sessionId));
  const requests = groupBy(ranges, ({ sessionId, prompt, ask, explanation }) =>
    JSON.stringify([sessionId, ask ?? prompt, explanation]),
  );
  // Git's words are a part of the repository, so they are in scope only if it is.
  const claims = (await isInScope(caller, file)) ? rangesWithin(blame.claims ?? [], startLine, last) : [];
  const readable = blame.sessions.filter(({ id }) => inScope.has(id));
  const parts = [
    ...[...requests.values()].map((request) => () => requestText(caller, request, blame)),
    ...[...groupBy(claims, claimKey).values()].map((own) => () => claimText(caller, own, readable)),
  ];
  const { items, status } = pageOf(parts, "reason", paging);
  return answerOf(
    `Who wrote ${name}, lines ${String(startLine)} to ${String(last)} of ${String(length)}`,
    summaryOf(linesIn(ranges), linesIn(claims), last - startLine + 1, status),
    ...(blame.warnings ?? []).map((warning) => `Some lines may lack their session. ${inQuotes(warning, 500)}`),
    ...(await Promise.all(items.map((textOf) => textOf()))),
  );
}
