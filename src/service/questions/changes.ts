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
import type { StoredSession } from "../../store/sessions";
import type { Engine } from "../engine";
import { readEvents } from "../read-back";

/** By their labels. A `path` is a recorded one, a label, or where a file is now; a folder means all below it. */
export async function sessionChanges(
  { index, places, git }: Engine,
  { row, session, commit }: StoredSession,
  { path, eventId }: ChangeScope,
): Promise<ChangedFile[]> {
  const agent = agentNamed(session.agent);
  const accesses = index.accesses.ofSession(row);
  const written = new Map(accesses.filter(({ write }) => write).map((one) => [pathKey(one.path), one.path]));
  const keys = new Map(accesses.filter((one) => written.has(pathKey(one.path))).map(({ event, key }) => [event, key]));
  const events = readEvents(index, [...keys.keys()]);
  const steps = [...keys].flatMap(([event, key]): Step[] => {
    const call = events.get(event);
    if (call?.kind !== "tool") return [];
    const shown = eventId === undefined || eventId === eventIdOf(key);
    return [{ files: call.files, outcome: call.outcome, read: wholeFileRead(agent, call), shown }];
  });

  const located = await places.locate([...written.values()], session.cwd);
  const placeOf = new Map([...written.keys()].map((key, i) => [key, located[i]]));
  const history = commit === undefined ? undefined : await places.historyOf(session.id, session.cwd);
  const outside = new Map<string, Outside>();
  for (const [key, place] of placeOf) {
    outside.set(key, {
      committed: commit && place && history && (await git.optional(history.textAt(commit, place.label))),
      crlf: agent?.dropsCarriageReturns && place?.localPath !== undefined && isCrlf(readText(place.localPath) ?? ""),
    });
  }

  const files = rebuild(steps, { outside, withAttempts: eventId !== undefined });
  // A folder's move gives its files names that no call recorded.
  const names = files.flatMap((file) => [file.path, file.from ?? file.path]);
  const named = await places.locate(names, session.cwd);
  return files
    .flatMap((file, i) => {
      const [now, earlier] = [named[2 * i], named[2 * i + 1]];
      const spellings = [file.path, file.from, now?.label, now?.localPath, earlier?.label];
      const isAsked = path === undefined || spellings.some((one) => one && pathBelow(path, one) !== undefined);
      const labels = { label: now?.label ?? file.path, fromLabel: file.from && earlier?.label };
      return isAsked ? present<ChangedFile>({ ...labels, ...file }) : [];
    })
    .sort((a, b) => compareText(a.label, b.label));
}
