import type { FileHistoryEntry, HistoryStep, SessionFile } from "../../src/model/answers";
import { groupBy } from "../../src/model/collections";
import type { Session } from "../../src/model/session";
import { type GroupField, projectOf } from "../../src/model/session-groups";
import { localDay } from "../../src/report/format";

export const NOW = new Date(2026, 2, 10, 12).getTime();
export const hoursAgo = (hours: number) => new Date(NOW - hours * 3_600_000).toISOString();

const UNTOUCHED = { edits: 0, reads: 0, failedEdits: 0, rejectedEdits: 0, unconfirmedEdits: 0, added: 0, removed: 0 };

export const session = (fields: Partial<Session> = {}): Session => ({
  id: "s1",
  agent: "claude-code",
  title: "Add discount codes",
  startTime: hoursAgo(3),
  modifiedTime: hoursAgo(2),
  isRemote: false,
  promptCount: 1,
  toolCalls: 2,
  ...fields,
});

/** The groups that the service gives for these sessions, each with its `members`. */
export function groupSessions(sessions: Session[], by: GroupField[]) {
  function keyOf(one: Session) {
    const derived = {
      project: projectOf(one),
      branches: one.branches ?? one.branch,
      startDay: localDay(one.startTime),
      modifiedDay: localDay(one.modifiedTime),
    };
    return JSON.stringify(by.map((field) => derived[field] ?? one[field]));
  }
  return [...groupBy(sessions, keyOf)].map(([key, members]) => ({
    id: { by, key },
    newest: members[0],
    count: members.length,
    members,
  }));
}

export const file = (label: string, fields: Partial<SessionFile> = {}): SessionFile => ({
  ...UNTOUCHED,
  label,
  path: `/shop/${label}`,
  localPath: `/shop/${label}`,
  ...fields,
});

export const step = (prompt: string, fields: Partial<HistoryStep> = {}): HistoryStep => ({
  eventId: prompt,
  path: "/shop/cart.ts",
  operation: "write",
  toolName: "Edit",
  outcome: "ok",
  added: 1,
  removed: 0,
  reason: { eventId: `asked ${prompt}`, prompt },
  ...fields,
});

export const entry = (fields: Partial<FileHistoryEntry>): FileHistoryEntry => ({
  ...UNTOUCHED,
  session: session(),
  timestamp: hoursAgo(3),
  writes: [],
  ...fields,
});

/** The rows as a user sees them before any click: "[+]" marks a folded one. */
export async function outline(rows, indent = "") {
  const lines = [];
  for (const row of rows) {
    const folded = row.children && !row.expanded;
    lines.push(
      indent + [folded && "[+]", row.label, row.description && `(${row.description})`].filter(Boolean).join(" "),
    );
    if (row.children && !folded) lines.push(...(await outline(await row.children(), `${indent}  `)));
  }
  return lines;
}

export async function allIds(rows) {
  const below = await Promise.all(rows.map(async (row) => allIds((await row.children?.()) ?? [])));
  return [...rows.map((row) => row.id), ...below.flat()];
}
