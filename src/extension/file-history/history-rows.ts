import { isChange } from "../../model/accesses";
import { type FileHistoryEntry, type HistoryStep, type Reason, WRITE_COUNTERS } from "../../model/answers";
import { baseName } from "../../model/paths";
import type { Session } from "../../model/session";
import { whence } from "../../report/author-wording";
import { formatCount, formatDateTime, plural } from "../../report/format";
import { dotted, paragraphs } from "../../report/joined";
import { whyNoReason } from "../../report/story-wording";
import { type Row, sessionFields } from "../rows/row";
import { facts, quoted, sessionTooltip } from "../rows/tooltips";
import {
  ageOrDay,
  linesChanged,
  oneLine,
  reasonText,
  setbackMark,
  setbacks,
  titleWithAuthor,
  triedToEdit,
  type Writes,
} from "../rows/wording";

/** More prompts than this would push the other sessions out of sight. */
const PROMPTS_ON_SHOW = 3;

/** A prompt and the writes that it led to. */
interface Request extends Writes {
  reason?: Reason;
  steps: HistoryStep[];
}

const NO_WRITES: Writes = { edits: 0, failedEdits: 0, rejectedEdits: 0, unconfirmedEdits: 0, added: 0, removed: 0 };

function requestsOf({ writes, reason }: FileHistoryEntry): Request[] {
  if (writes.length === 0) return reason ? [{ ...NO_WRITES, reason, steps: [] }] : [];
  const requests = new Map<string, Request>();
  for (const step of writes) {
    const key = JSON.stringify([step.reason?.prompt, step.reason?.approves]);
    const request = requests.get(key) ?? { ...NO_WRITES, reason: step.reason, steps: [] };
    requests.set(key, request);
    request.steps.push(step);
    request[WRITE_COUNTERS[step.outcome]]++;
    if (!isChange(step)) continue;
    request.added += step.added;
    request.removed += step.removed;
  }
  return [...requests.values()];
}

const editsText = (writes: Writes) => dotted(writes.edits > 0 && `${writes.edits} made`, setbacks(writes));

function requestTooltip(request: Request): string {
  const { reason, steps } = request;
  const time = steps.at(-1)?.timestamp;
  return paragraphs(
    reason && quoted(reason.prompt),
    reason?.approves && paragraphs("In answer to:", quoted(reason.approves)),
    facts({
      When: time && formatDateTime(time),
      Edits: editsText(request),
      Lines: request.added + request.removed > 0 ? linesChanged(request) : undefined,
      Files: [...new Set(steps.map(({ path }) => baseName(path)))].join(", "),
    }),
    steps.some(({ inferred }) => inferred) && "Includes edits inferred from the text of a shell command.",
  );
}

/** What gives a row Show Changes, for one edit. */
const changeOf = (sessionId: string, { path, eventId }: HistoryStep) =>
  ({ sessionId, path, eventId, contextValue: "change" }) as const;

function editRow(sessionId: string, id: string, step: HistoryStep): Row {
  const { path, eventId, timestamp, toolName } = step;
  const writes = { ...NO_WRITES, [WRITE_COUNTERS[step.outcome]]: 1, added: step.added, removed: step.removed };
  const mark = setbackMark(writes);
  const time = timestamp && formatDateTime(timestamp);
  return {
    ...changeOf(sessionId, step),
    id,
    label: oneLine(baseName(path)),
    description: dotted(mark?.word ?? linesChanged(writes), time),
    icon: mark?.icon ?? { id: "edit" },
    tooltip: () => facts({ File: path, Tool: toolName, When: time }),
    onClick: ["backstory.openSession", { sessionId, eventId }],
  };
}

function requestRow(session: Session, id: string, request: Request, alone: boolean): Row {
  const sessionId = session.id;
  const { reason, steps } = request;
  const text = (reason ? undefined : whyNoReason(session)) ?? reasonText(reason);
  const [first] = steps;
  const mark = setbackMark(request);
  return {
    id,
    label: mark ? `${mark.word}: ${text}` : text,
    // The figures of an only prompt are those of the session above it.
    description: alone ? undefined : dotted(linesChanged(request), setbacks(request)),
    icon: mark?.icon ?? { id: "comment" },
    tooltip: () => requestTooltip(request),
    onClick: ["backstory.openSession", { sessionId, eventId: (reason ?? first)?.eventId }],
    ...(first && steps.length === 1 && changeOf(sessionId, first)),
    children: first && (() => steps.map((step, i) => editRow(sessionId, `${id}/edit:${i}`, step))),
  };
}

const weightOf = ({ edits, added, removed }: Request) => (edits > 0 ? 1 + added + removed : 0);

/** In time order. Of many prompts, those that changed most are on show and the rest are folded. */
function requestRows(session: Session, parentId: string, requests: Request[]): Row[] {
  const rowOf = (request: Request) =>
    requestRow(session, `${parentId}/prompt:${requests.indexOf(request)}`, request, requests.length === 1);
  if (requests.length <= PROMPTS_ON_SHOW) return requests.map(rowOf);
  const largest = new Set(requests.toSorted((a, b) => weightOf(b) - weightOf(a)).slice(0, PROMPTS_ON_SHOW - 1));
  const rest = requests.filter((request) => !largest.has(request));
  return [
    ...requests.filter((request) => largest.has(request)).map(rowOf),
    {
      id: `${parentId}/more`,
      label: "",
      description: plural(rest.length, "more prompt"),
      // Without one, the editor outdents the rows beside it.
      icon: { id: "ellipsis" },
      children: () => rest.map(rowOf),
    },
  ];
}

/**
 * The session's title, then when and how much, which a narrow side bar cuts first. Each prompt has a row below it, open
 * from the start. `remaining` counts the session's lines in today's file, where that can be blamed.
 */
export function historyRow(target: string, entry: FileHistoryEntry, now: number, remaining?: number): Row {
  const { session } = entry;
  const id = `${target}/session:${session.id}`;
  const requests = requestsOf(entry);
  const age = ageOrDay(entry.timestamp ?? session.modifiedTime, now);
  // A session that added nothing has nothing to lose.
  const left = remaining !== undefined && remaining + entry.added > 0 ? remaining : undefined;
  const paths = new Set(entry.writes.filter(isChange).map(({ path }) => path));
  return {
    ...sessionFields(session),
    id,
    // The file may have been recorded in another checkout, or under another name.
    path: paths.size > 1 ? target : [...paths][0],
    onClick: ["backstory.openSession", { sessionId: session.id, eventId: entry.eventId }],
    label: titleWithAuthor(session),
    description: dotted(
      !session.isColleagues && whence(session),
      age,
      linesChanged(entry),
      left !== undefined && `${formatCount(left)} left`,
      setbacks(entry),
    ),
    tooltip: () =>
      sessionTooltip(session, {
        "Last here": entry.timestamp && formatDateTime(entry.timestamp),
        "Edits here": editsText(entry),
        "Lines here": entry.added + entry.removed > 0 ? linesChanged(entry) : undefined,
        "Still here": left === undefined ? undefined : plural(left, "line"),
      }),
    expanded: triedToEdit(entry),
    children: requests.length > 0 ? () => requestRows(session, id, requests) : undefined,
  };
}

/** The sessions that edited, then those that only read, folded away if there are edits to look at. */
export function historyRows(
  target: string,
  entries: FileHistoryEntry[],
  now: number,
  remaining?: ReadonlyMap<string, number>,
): Row[] {
  const rowOf = (entry: FileHistoryEntry) =>
    historyRow(target, entry, now, remaining && (remaining.get(entry.session.id) ?? 0));
  const edited = entries.filter(triedToEdit).map(rowOf);
  const read = entries.filter((entry) => !triedToEdit(entry)).map(rowOf);
  if (read.length === 0) return edited;
  const readers: Row = {
    id: `${target}/read`,
    label: "Only read",
    description: plural(read.length, "session"),
    icon: { id: "eye" },
    expanded: edited.length === 0,
    version: JSON.stringify(read),
    children: () => read,
  };
  return [...edited, readers];
}
