// Makes a stored copy into a file that a reader takes, and adds to what the reader finds in it.
import { recognise } from "../../../agents/recognise";
import { COMPACT_FORMAT } from "../../../agents/entire-compact";
import { filled, object, parseJson } from "../../../agents/json";
import { Files, heldInMemory } from "../../../agents/reading/bytes";
import type { Recorded } from "../../../agents/recorder";
import { AGENT_LOOKS } from "../../../model/agent-labels";
import { parseIndexed } from "../../../model/errors";
import { pathBelow, slashed } from "../../../model/paths";
import type { SourceMeta } from "../../../model/source";
import { type Blob, bytesOf } from "../../../repository/blobs";
import type { FoundFile } from "../../indexing/scan";
import { fileInGit } from "../layout";
import { type Copy, longest } from "./copies";
import { isSessionId } from "./metadata";
import type { CloneObjects } from "./objects";
import { mayBeRoot, Names, recordedRoot } from "./root";

export interface Transcript {
  file: FoundFile;
  /** The copy that is read. For a subagent's file: a session of its checkpoint. */
  copy: Copy;
  /** Of all the session's checkpoints. */
  filesTouched: readonly string[];
  /** For a subagent's file. `parent` is known where the checkpoint has one session. */
  subagent?: { parent?: string };
}

interface Opening {
  isReadable: boolean;
  cwd?: string;
}

const READ_AGENTS = new Set([...AGENT_LOOKS.values()].map(({ label }) => label));
const LONGEST_HEADER = 64 * 1024;

/** No such folder exists. Readers take a session's id from a file's name, and its parent's from the folder's. */
export const folderFor = ({ commonDir }: Pick<CloneObjects, "commonDir">): string => `${slashed(commonDir)}/entire`;

const fileOf = (path: string, chunks: Blob[], { createdMs = 0 }: Copy, format?: string) =>
  fileInGit(path, { [path]: chunks }, { modifiedMs: createdMs, format });

/** An agent that has no reader here may name its folder in its first record. */
async function openingOf({ git, root, index }: CloneObjects, blob: Blob): Promise<Opening> {
  const key = `entire:opening:${blob.id}`;
  const kept = index.cached(key);
  if (kept !== undefined) return parseIndexed(kept) as Opening;
  const bytes = (await bytesOf(git, root, [blob])).get(blob.id) ?? Buffer.alloc(0);
  const files = Files.only(new Map([["full.jsonl", heldInMemory(bytes, blob.id)]]));
  const cwd = filled(object(parseJson(bytes.toString("utf8", 0, LONGEST_HEADER).split("\n", 1)[0])).cwd);
  const opening = {
    isReadable: recognise("full.jsonl", files) !== undefined,
    cwd: cwd && mayBeRoot(cwd) ? cwd : undefined,
  };
  index.cache(key, JSON.stringify(opening));
  return opening;
}

/** The agent's own transcript, or failing that Entire's compact one. Undefined if no copy has either. */
export async function transcriptAmong(clone: CloneObjects, copies: readonly Copy[]): Promise<Transcript | undefined> {
  const filesTouched = copies.flatMap((copy) => copy.filesTouched);
  const own = longest(copies, ({ full }) => full);
  const rendered = longest(copies, ({ compact }) => compact);
  // The label only spares this look at the content. Which reader it gets is never decided by the label.
  const doubted = rendered && !READ_AGENTS.has(own?.agent ?? "") ? own?.full?.[0] : undefined;
  const opening = doubted && (await openingOf(clone, doubted));
  if (own?.full && opening?.isReadable !== false) {
    return { file: fileOf(`${folderFor(clone)}/${own.sessionId}.jsonl`, own.full, own), copy: own, filesTouched };
  }
  if (!rendered?.compact) return undefined;
  const path = `${opening?.cwd ? slashed(opening.cwd) : folderFor(clone)}/${rendered.sessionId}.jsonl`;
  return { file: fileOf(path, rendered.compact, rendered, COMPACT_FORMAT), copy: rendered, filesTouched };
}

/** `sessions` are those of its checkpoint, with `copy` among them. */
export function subagentsTranscript(
  clone: CloneObjects,
  { name, chunks }: { name: string; chunks: Blob[] },
  copy: Copy,
  sessions: readonly Copy[],
): Transcript {
  const parent = sessions.length === 1 ? copy.sessionId : undefined;
  const path = `${folderFor(clone)}/${parent === undefined ? "tasks" : `${parent}/subagents`}/${name}`;
  return { file: fileOf(path, chunks, copy), copy, filesTouched: copy.filesTouched, subagent: { parent } };
}

/** `nowhere` stands for the root of a session that names no folder at all, since a root is what puts it in the clone. */
export function described(
  { copy, filesTouched, subagent }: Transcript,
  meta: SourceMeta,
  { recorded, tracked, nowhere }: { recorded: readonly Recorded[]; tracked: Names; nowhere: string },
): SourceMeta {
  const sessionId = meta.sessionId !== undefined && isSessionId(meta.sessionId) ? meta.sessionId : copy.sessionId;
  if (subagent) return { ...meta, sessionId: subagent.parent ?? sessionId, isSubagent: true };
  const [ownRoot, cwd] = [meta.gitRoot, meta.cwd].map((folder) => (folder && mayBeRoot(folder) ? folder : undefined));
  const gitRoot =
    recordedRoot({ touched: new Names(filesTouched), tracked, cwd, recorded }) ?? ownRoot ?? cwd ?? nowhere;
  return {
    ...meta,
    sessionId,
    gitRoot,
    cwd: cwd !== undefined && pathBelow(gitRoot, cwd) !== undefined ? cwd : gitRoot,
    branch: meta.branch ?? copy.branch,
    models: meta.models ?? (copy.model ? [copy.model] : undefined),
  };
}
