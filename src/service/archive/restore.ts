// Puts a session's transcripts and their side files back where its agent looks for them today.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Format } from "../../agents/agent";
import { readerNamed } from "../../agents/agents";
import { type Bytes, disk, Files, type HeldBytes, slice } from "../../agents/reading/bytes";
import type { Restored } from "../../model/archive";
import { groupBy } from "../../model/collections";
import { messageOf, UserError } from "../../model/errors";
import { joinPath, pathBelow } from "../../model/paths";
import type { Archive } from "../../store/archive";
import type { SessionFile } from "../../store/archived-sources";
import { CHUNK_BYTES } from "../../store/chunk-folder";
import type { Generation } from "../../store/copy";
import { isShortenedSide } from "../../store/manifest";
import { removeFile } from "../../store/replace-file";
import { contentsOf, holdsAll, isLog, joinLogs } from "./compare";
import { filesOfGeneration, placeOfSide } from "./generation-files";
import { copyOfSource, generationOfSource, transcriptOf } from "./open-source";
import { originalsFor } from "./originals";

/** One state of a transcript, with the files that it is read with. */
interface State {
  content: HeldBytes;
  files: Files;
}

const isTaken = (file: string) => fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;

/** Unlike a rename, both ways fail if the name has been taken meanwhile. */
function publish(draft: string, file: string): void {
  try {
    fs.linkSync(draft, file);
  } catch {
    // FAT and many shared folders have no hard links. A link is tried first because it appears whole.
    fs.copyFileSync(draft, file, fs.constants.COPYFILE_EXCL);
  }
}

/** Never over another file. It is dated now, so the agent does not clean it up at once. */
export function putBack(file: string, bytes: Bytes): boolean {
  if (isTaken(file)) return false;
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(draft, "", { mode: 0o600, flag: "wx" });
    for (let at = 0; at < bytes.size; at += CHUNK_BYTES) {
      fs.appendFileSync(draft, slice(bytes, at, CHUNK_BYTES), { flush: true });
    }
    publish(draft, file);
    return true;
  } catch (error) {
    if (isTaken(file)) return false;
    throw error;
  } finally {
    if (isTaken(draft)) removeFile(draft);
  }
}

function hasContent(file: string, bytes: Bytes): boolean {
  return disk.withStoredBytes(file, (there) => {
    if (there.size !== bytes.size) return false;
    for (let at = 0; at < bytes.size; at += CHUNK_BYTES) {
      if (!slice(there, at, CHUNK_BYTES).equals(slice(bytes, at, CHUNK_BYTES))) return false;
    }
    return true;
  });
}

/** `name`, `name-2`, …: the first that is free, or that has this content from an earlier restore. */
function nameBeside(name: string, bytes: Bytes): string {
  let file = name;
  for (let number = 2; isTaken(file) && !hasContent(file, bytes); number++) file = `${name}-${String(number)}`;
  return file;
}

/** Restores one transcript from all its generations. */
class TranscriptRestore {
  constructor(
    private readonly transcript: string,
    private readonly format: Format,
    private readonly originals: Files,
    private readonly write: (file: string, bytes: Bytes) => void,
  ) {}

  /** `generations`: the oldest first. */
  run(generations: readonly Generation[]): void {
    const { transcript } = this;
    for (const generation of generations.toReversed()) this.restoreSides(generation);
    const states = this.merged(generations);
    if (isTaken(transcript)) {
      const missing = states.filter((state) => !holdsAll(this.format, this.transcript, this.originals, state.files));
      for (const { content } of missing) this.write(nameBeside(`${transcript}.earlier`, content), content);
      return;
    }
    // The fullest takes the name, and of equally full ones the latest.
    const fullness = ({ files }: State) => contentsOf(this.format, { path: transcript, files }).records.length;
    const [fullest, ...others] = states.toReversed().sort((a, b) => fullness(b) - fullness(a));
    for (const { content } of others) this.write(nameBeside(`${transcript}.shortened`, content), content);
    if (fullest) this.write(transcript, fullest.content);
  }

  /** Not the files that many sessions share, nor any outside the agent's own folders. */
  private restoreSides({ copy, manifest }: Generation): void {
    const agentsHome = joinPath(manifest.folder, "..");
    const besideTranscript = joinPath(manifest.path, "..");
    for (const side of manifest.sides) {
      const isOwn = [agentsHome, besideTranscript].some((folder) => pathBelow(folder, side.path));
      if (!isOwn || side.isExcerpt || isShortenedSide(side)) continue;
      this.write(placeOfSide(manifest, side, this.transcript), copy.bytes(side));
    }
  }

  /** The states of a log become one. Of a document's, those remain that hold something which the later ones lack. */
  private merged(generations: readonly Generation[]): State[] {
    let states: State[] = [];
    for (const generation of generations) {
      const content = generation.copy.bytes(generation.manifest);
      const newer = { content, files: filesOfGeneration(generation, this.transcript, "throw") };
      states = states.filter((older) => !holdsAll(this.format, this.transcript, newer.files, older.files));
      const [older] = states;
      if (older && isLog(this.format, this.transcript)) {
        const joined = joinLogs(older.content, content);
        states = [{ content: joined, files: new Files(new Map([[this.transcript, joined]])) }];
      } else states.push(newer);
    }
    return states;
  }
}

/** `sources`: all that the index has of the session. Throws a `UserError` after it has restored what it can. */
function restoreFiles(archive: Archive, sources: readonly SessionFile[], restored: Set<string>): string[] {
  const existing = new Set<string>();
  const failures = new Map<string, string>();
  // One damaged file must not hold back the others.
  const attempt = (file: string, work: () => void) => {
    try {
      work();
    } catch (error) {
      failures.set(file, `${file} could not be restored: ${messageOf(error)}`);
    }
  };
  const write = (file: string, bytes: Bytes) => {
    if (!restored.has(file)) attempt(file, () => (putBack(file, bytes) ? restored : existing).add(file));
  };
  for (const [transcript, own] of groupBy(sources, (source) => transcriptOf(source.path))) {
    attempt(transcript, () => {
      const generations = own
        .filter(
          ({ path: source, isCopy }) =>
            isCopy || archive.copyOf(source).usableManifest()?.sessionId === own[0].sessionId,
        )
        .flatMap(({ path: source }) => generationOfSource(copyOfSource(archive, source), source) ?? [])
        .sort((a, b) => a.manifest.modifiedMs - b.manifest.modifiedMs);
      const format = readerNamed(generations[0]?.manifest.format)?.format;
      if (isTaken(transcript)) existing.add(transcript);
      const originals = originalsFor(archive.copyOf(transcript));
      if (format) new TranscriptRestore(transcript, format, originals, write).run(generations);
    });
  }
  if (failures.size === 0) return [...existing];
  const others = restored.size > 0 ? " The other files were restored." : "";
  throw new UserError(`${[...failures.values()].join("; ")}.${others} Check that the folder can be written.`, {
    inTerminal: '"backstory doctor" checks the copies.',
  });
}

interface Parts {
  index: { archive: Archive };
  /** Looks at everything. */
  refresh(): Promise<unknown>;
}

export async function restore(parts: Parts, id: string, sources: readonly SessionFile[]): Promise<Restored> {
  const originals = new Set(sources.filter(({ isCopy }) => !isCopy).map((source) => source.path));
  const blocked = sources
    .map((source) => transcriptOf(source.path))
    .find((file) => !originals.has(file) && isTaken(file));
  if (blocked !== undefined) {
    // What only that file has must be in the archive before the user moves it away.
    await parts.refresh();
    throw new UserError(`${blocked} lacks records that its copy has. Move it away, then restore again.`);
  }
  const restored = new Set<string>();
  try {
    const existing = restoreFiles(parts.index.archive, sources, restored);
    return { id, restored: [...restored], existing };
  } finally {
    if (restored.size > 0) await parts.refresh();
  }
}
