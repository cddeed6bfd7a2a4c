// Puts a session of another machine where its agent looks for it here. The names come from the sync folder, so only the
// session's own transcripts and what lies in its own folder are written, and never a file that the agent would obey.
import path from "node:path";
import type { Agent } from "../../agents/agent";
import { agentNamed, readerNamed } from "../../agents/agents";
import { type Bytes, Files } from "../../agents/reading/bytes";
import { agentLabel } from "../../model/agent-labels";
import type { Restored } from "../../model/archive";
import { messageOf, UserError } from "../../model/errors";
import type { KeptFile } from "../../store/manifest";
import type { StoredSession } from "../../store/sessions";
import { putBack } from "../archive/restore";
import type { Context } from "../context";
import { mayEnter, type Root } from "../indexing/scan";
import type { Located, SyncCarrier } from "./carrier";
import { isPlainPath } from "./state";

/** On Windows these are a stream, a device, or another spelling of a name. */
const ODD_NAME = /[<>:"|?*]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

export interface Homecoming {
  file: string;
  bytes: Bytes;
}

/** Whether the agent keeps transcripts in each of the first folders of this name. */
const entersAll = (agent: Agent, folders: readonly string[]) =>
  folders.every((_, at) =>
    mayEnter(
      agent,
      folders
        .slice(0, at + 1)
        .join("/")
        .toLowerCase(),
    ),
  );

/** A transcript's files by their names below the agent's folder there, the transcript last. */
function namedFiles(agent: Agent, id: string, { state }: Located): [string, KeptFile][] {
  const { name } = state;
  const reader = readerNamed(state.format);
  if (name === undefined || reader?.agent !== agent || state.sessionId !== id || !reader.format.owns(name)) return [];
  const folders = name.split("/").slice(0, -1);
  if (!entersAll(agent, folders)) return [];
  const own = folders.includes(id) ? folders.slice(0, folders.indexOf(id) + 1) : [...folders, id];
  const top = state.path.slice(0, -name.length);
  const isOwn = (side: KeptFile) => !side.isExcerpt && side.path.startsWith(`${top}${own.join("/")}/`);
  const sides = entersAll(agent, own) ? state.sides.filter(isOwn) : [];
  return [...sides.map((side): [string, KeptFile] => [side.path.slice(top.length), side]), [name, state]];
}

/** What would be written for the agent to resume it in `cwd`. Throws a UserError if it cannot be done. */
export function homecomingOf(
  { index }: Context,
  { carrier, roots }: { carrier: SyncCarrier | undefined; roots: readonly Root[] },
  { row, session }: StoredSession,
  cwd: string,
): Homecoming[] {
  const agent = agentNamed(session.agent);
  const folder = roots.find((root) => root.agent === agent)?.path;
  const refuse = (why: string) =>
    new UserError(`This session ran on ${session.machine ?? "another machine"}, and ${why}.`);
  const sources = index.syncedSources.ofSession(row).filter(({ isSetAside, isFork }) => !isSetAside && !isFork);
  if (!agent?.nameForResuming || folder === undefined)
    throw refuse(`${agentLabel(session.agent)} needs more than its transcript. Resume it there, or copy it as context`);
  // The main transcript goes last, so that the agent never finds a session whose other files are missing.
  return sources
    .sort((a, b) => a.isMain - b.isMain)
    .flatMap(({ address, isMain }) => {
      let located;
      try {
        located = carrier?.locate(address);
      } catch {
        // It is named below.
      }
      if (!located) throw refuse("its transcript is not in the sync folder just now. Check that the folder is there");
      const { chunks } = located;
      const files = namedFiles(agent, session.id, located).map(([theirs, kept]) => {
        const name = agent.nameForResuming?.(theirs, cwd, folder);
        if (!isPlainPath(name) || name.split("/").some((part) => ODD_NAME.test(part))) return undefined;
        const held = Files.only(new Map([[name, chunks.bytes(kept)]])).through(index.redactions.redactor());
        return { file: path.join(folder, name), bytes: held.withStoredBytes(name, (bytes) => bytes) };
      });
      if (isMain && !files.at(-1))
        throw refuse(
          `its transcript has no place in ${agentLabel(agent.id)}'s folder here. Copy it as context instead`,
        );
      return files.flatMap((file) => file ?? []);
    });
}

/** It never overwrites. */
export function bringHome(id: string, files: readonly Homecoming[]): Restored {
  const result: Restored = { id, restored: [], existing: [] };
  for (const { file, bytes } of files) {
    try {
      (putBack(file, bytes) ? result.restored : result.existing).push(file);
    } catch (error) {
      throw new UserError(`${file} could not be written: ${messageOf(error)}.`, { cause: error });
    }
  }
  return result;
}
