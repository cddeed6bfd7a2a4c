import { AGENT_LABELS } from "../model/agent-labels";
import type { SearchResult } from "../model/answers";
import type { Session } from "../model/session";
import { tokenRows } from "./analytics-figures";
import { tokenSummary } from "./analytics-text";
import { formatAge, formatCount, formatDateTime, formatDuration } from "./format";
import { fitLine, formatFields, formatTable, paragraphs } from "./table";

export interface ListLayout {
  /** In terminal cells. */
  width: number;
  shortId: (id: string) => string;
}

const agentLabel = (session: Session) => AGENT_LABELS[session.agent] ?? session.agent;
const projectOf = (session: Session) => session.repository ?? session.gitRoot ?? session.cwd;
const timeAndAge = (time: string) => `${formatDateTime(time)} (${formatAge(time)})`;

export function sessionsText(sessions: readonly Session[], { width, shortId }: ListLayout): string {
  const ifItVaries = (cell: (session: Session) => string | undefined) =>
    new Set(sessions.map(cell)).size > 1 ? cell : () => undefined;
  return formatTable(
    sessions,
    [
      { heading: "Id", cell: (session) => shortId(session.id) },
      { heading: "Last active", cell: (session) => formatDateTime(session.modifiedTime) },
      { heading: "Title", cell: (session) => session.title, cut: "end" },
      { heading: "Agent", cell: ifItVaries(agentLabel), optional: true },
      { heading: "Project", cell: ifItVaries(projectOf), cut: "start", optional: true },
      { heading: "Branch", cell: (session) => session.branch, cut: "end", optional: true },
    ],
    width,
  );
}

export const sessionText = (session: Session): string =>
  formatFields([
    ["Title", session.title],
    ["Id", session.id],
    ["Agent", agentLabel(session) + (session.isRemote ? " (in the cloud)" : "")],
    ["Models", session.models?.join(", ")],
    ["Started", timeAndAge(session.startTime)],
    ["Last active", timeAndAge(session.modifiedTime)],
    ["Duration", session.durationMs === undefined ? undefined : formatDuration(session.durationMs)],
    ["Folder", session.cwd],
    ["Git root", session.gitRoot],
    ["Repository", session.repository],
    ["Branch", session.branch],
    ["Prompts", formatCount(session.promptCount)],
    ["Tool calls", formatCount(session.toolCalls)],
    ["Tokens", tokenSummary(tokenRows(session.tokens))],
  ]);

export function searchText(results: readonly SearchResult[], { width, shortId }: ListLayout): string {
  const blocks = results.map(({ session, hits }) =>
    [
      `${shortId(session.id)}  ${formatDateTime(session.modifiedTime)}  ${session.title}`,
      ...hits.filter(({ kind }) => kind !== "title").map(({ kind, snippet }) => `  ${kind}: ${snippet}`),
    ]
      .map((line) => fitLine(line, width))
      .join("\n"),
  );
  return paragraphs(...blocks);
}
