// A session's changes: its calls from the transcripts, and what the repository can add to them.
import { agentNamed } from "../../agents/agents";
import { wholeFileRead } from "../../agents/calls/whole-file";
import { eventIdOf } from "../../model/indexed";
import { pathBelow, pathKey } from "../../model/paths";
import { isCrlf } from "../../model/rebuild/apply";
import { type ChangedFile, type ChangeScope, rebuild, type Step } from "../../model/rebuild/rebuild";
import type { Outside } from "../../model/rebuild/track";
import { compareText, present } from "../../model/text";
import { readText } from "../../repository/disk";
import { GitHistory } from "../../repository/git-history";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { readEvents } from "../read-back";

/** By their labels. A `path` is a recorded one, a label, or where a file is now; a folder means all below it. */
export async function sessionChanges(
  { index, origins, places, catalog, git }: Context,
  entry: StoredSession,
  { path, eventId }: ChangeScope,
): Promise<ChangedFile[]> {
  const { row, origin, session, commit } = entry;
  const locate = (recorded: string) => places.locate(recorded, { cwd: session.cwd, origin });
  const agent = agentNamed(session.agent);
  const accesses = index.accesses.ofSession(row);
  const written = new Map(accesses.filter(({ write }) => write).map((one) => [pathKey(one.path), one.path]));
  const keys = new Map(accesses.filter((one) => written.has(pathKey(one.path))).map(({ event, key }) => [event, key]));
  const events = readEvents({ index, origins }, [...keys.keys()]);
  const steps = [...keys].flatMap(([event, key]): Step[] => {
    const call = events.get(event);
    if (call?.kind !== "tool") return [];
    const shown = eventId === undefined || eventId === eventIdOf(key);
    return [{ files: call.files, outcome: call.outcome, read: wholeFileRead(agent, call), shown }];
  });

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

  const files = rebuild(steps, { outside, withAttempts: eventId !== undefined });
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
