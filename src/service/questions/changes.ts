// A session's changes: its calls from the transcripts, and what the repository can add to them.
import { agentNamed } from "../../agents/agents";
import { wholeFileRead } from "../../agents/calls/whole-file";
import type { SessionFile } from "../../model/answers";
import { memo } from "../../model/collections";
import { isTreeAction, type TreeAction } from "../../model/git-actions";
import { eventIdOf } from "../../model/indexed";
import { pathBelow, pathKey } from "../../model/paths";
import { isCrlf } from "../../model/rebuild/apply";
import { netChanges } from "../../model/rebuild/net-changes";
import type { ChangedFile, ChangeScope, RebuildOptions, Step } from "../../model/rebuild/rebuild";
import type { Outside } from "../../model/rebuild/track";
import { mayUndo } from "../../model/rebuild/undo";
import { compareText, present } from "../../model/text";
import { readText } from "../../repository/disk";
import { GitHistory } from "../../repository/git-history";
import type { AccessRow } from "../../store/accesses";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { readEvents } from "../read-back";
import { sessionFiles } from "./files";

/** Where a call stands in its session. */
type Place = Pick<AccessRow, "event" | "time">;

/** The calls that touched these files, and those that may have undone their work, in time order. */
function stepsOf(context: Context, { row, session }: StoredSession, accesses: AccessRow[], eventId?: string): Step[] {
  const { index } = context;
  const agent = agentNamed(session.agent);
  const rows = new Map(accesses.map((access) => [access.event, access]));
  const events = readEvents(context, [...rows.keys()]);
  const steps = new Map<number, Step & Place>();
  for (const { event, key, time } of rows.values()) {
    const call = events.get(event);
    if (call?.kind !== "tool") continue;
    const shown = eventId === undefined || eventId === eventIdOf(key);
    steps.set(event, {
      event,
      time,
      files: call.files,
      outcome: call.outcome,
      read: wholeFileRead(agent, call),
      shown,
    });
  }

  // One edit is shown as it was made, whatever became of it.
  const gitCalls = eventId === undefined ? index.gitCalls(row) : [];
  if (!gitCalls.some(({ actions }) => actions.filter(isTreeAction).some(mayUndo))) return [...steps.values()];
  for (const { event, time, actions } of gitCalls) {
    const step = steps.get(event) ?? { event, time, files: [], outcome: "ok", shown: true };
    const placed = (action: TreeAction) => ({ ...action, position: Math.min(action.position, step.files.length) });
    steps.set(event, { ...step, actions: actions.filter(isTreeAction).map(placed) });
  }
  const inOrder = (a: Place, b: Place) => (a.time ?? 0) - (b.time ?? 0) || a.event - b.event;
  const prompts = index.moments.ofSession(row).filter(({ kind }) => kind === "prompt" || kind === "command");
  const turnStarts = prompts.map(({ row: event, time }) => ({ event, time }));
  const inTurns: Step[] = [];
  let turn = 0;
  for (const place of [...turnStarts, ...steps.values()].sort(inOrder)) {
    const step = steps.get(place.event);
    if (step) inTurns.push({ ...step, turn });
    else turn++;
  }
  return inTurns;
}

/** By their labels. A `path` is a recorded one, a label, or where a file is now; a folder means all below it. */
export async function sessionChanges(
  context: Context,
  entry: StoredSession,
  { path, eventId, withCancelled }: ChangeScope & Pick<RebuildOptions, "withCancelled">,
): Promise<ChangedFile[]> {
  const { index, places, catalog, git } = context;
  const { row, origin, session, commit } = entry;
  const locate = memo((recorded) => places.locate(recorded, { cwd: session.cwd, origin }));
  const agent = agentNamed(session.agent);
  const accesses = index.accesses.ofSession(row);
  const written = new Map(accesses.filter(({ write }) => write).map((one) => [pathKey(one.path), one.path]));
  const ofWritten = accesses.filter((one) => written.has(pathKey(one.path)));
  const steps = stepsOf(context, entry, ofWritten, eventId);

  const root = commit !== undefined && git.allowed ? catalog.presentRootOf(entry) : undefined;
  const history = root === undefined ? undefined : new GitHistory(git, root);
  const outside = new Map<string, Outside>();
  for (const [key, recorded] of written) {
    const { label, localPath } = locate(recorded);
    outside.set(key, {
      committed: commit && history && (await git.optional(history.textAt(commit, label))),
      crlf: agent?.dropsCarriageReturns && localPath !== undefined && isCrlf(readText(localPath) ?? ""),
    });
  }

  const checkoutOf = (file: string) => pathKey(file.slice(0, -locate(file).label.length)) || undefined;
  const files = netChanges(steps, checkoutOf, { outside, withCancelled, withAttempts: eventId !== undefined });
  return files
    .flatMap((file) => {
      // A folder's move gives its files names that no call recorded.
      const now = locate(file.path);
      const fromLabel = file.from && locate(file.from).label;
      const spellings = [file.path, file.from, now.label, now.localPath, fromLabel];
      const isAsked = path === undefined || spellings.some((one) => one && pathBelow(path, one) !== undefined);
      return isAsked ? present<ChangedFile>({ label: now.label, fromLabel, ...file }) : [];
    })
    .sort((a, b) => compareText(a.label, b.label));
}

const UNTOUCHED = { added: 0, removed: 0, edits: 0, reads: 0, failedEdits: 0, rejectedEdits: 0, unconfirmedEdits: 0 };

/** A session's files, each once, and with its net change if it was written. */
export async function filesWithChanges(context: Context, entry: StoredSession): Promise<SessionFile[]> {
  const changes = await sessionChanges(context, entry, { withCancelled: true });
  const touched = new Map(sessionFiles(context, entry).map((file) => [pathKey(file.path), file]));
  const recordedIn = { cwd: entry.session.cwd, origin: entry.origin };
  const changed = changes.map(
    ({ path, status, undone, unconfirmed, added, removed, fromLabel, notes }): SessionFile => {
      const file = touched.get(pathKey(path)) ?? { path, ...context.places.locate(path, recordedIn), ...UNTOUCHED };
      return { ...file, net: present({ status, undone, unconfirmed, added, removed, fromLabel, notes }) };
    },
  );
  const names = changes.flatMap(({ path, from }) => (from === undefined ? path : [path, from]));
  // A moved file's old name, and a folder that a command removed or moved, are told of by the changed files.
  const isTold = ({ path }: SessionFile) => names.some((name) => pathBelow(path, name) !== undefined);
  return [...changed, ...[...touched.values()].filter((file) => !isTold(file))];
}
