// Turns a source of the index into what a reader is handed: the disk, a copy, or both.
import fs from "node:fs";
import path from "node:path";
import type { Format } from "../../agents/agent";
import { readerNamed } from "../../agents/agents";
import { disk, Files, type HeldBytes } from "../../agents/reading/bytes";
import type { Archive } from "../../store/archive";
import { Copy, type Generation } from "../../store/copy";
import type { KeptFile, Manifest } from "../../store/manifest";
import { type FoundFile, stampOf } from "../indexing/scan";
import { isLog, joinLogs, judge } from "./compare";
import { filesOfGeneration, placeOfSide } from "./generation-files";
import { originalsFor } from "./originals";

const ADDRESS = /^(.+)#archive-([0-9a-f]{32})-([0-9a-f]{16})$/s;

/** A generation that is read beside its transcript is a source of its own, so it needs a path of its own. */
export const addressOf = (transcript: string, { copy, id }: Generation): string =>
  `${transcript}#archive-${path.basename(copy.folder)}-${id}`;

/** The path at which the agent has, or would have, the file of this source. */
export const transcriptOf = (source: string): string => ADDRESS.exec(source)?.[1] ?? source;

export function copyOfSource(archive: Archive, source: string): Copy {
  const name = ADDRESS.exec(source)?.[2];
  return name === undefined ? archive.copyOf(source) : archive.copyNamed(name);
}

export function generationOfSource(copy: Copy, source: string): Generation | undefined {
  const id = ADDRESS.exec(source)?.[3];
  return id === undefined ? copy.current() : copy.generations().find((generation) => generation.id === id);
}

/** Of the files that many sessions share: this session's parts that the disk no longer has. */
export function lostExcerpts(manifest: Manifest, format: Format, transcript: string): KeptFile[] {
  const excerpts = manifest.sides.filter((side) => side.isExcerpt);
  if (excerpts.length === 0) return [];
  const onDisk = (format.keptWith?.(transcript) ?? []).flatMap((side) =>
    typeof side !== "string" && side.excerpt ? side.path : [],
  );
  return excerpts.filter((side) => !onDisk.includes(placeOfSide(manifest, side, transcript)));
}

/** A log is read in steps, and read back page by page. Joining it reads both files in full, so the last is kept. */
let lastJoin: { key: string; content: WeakRef<HeldBytes> } | undefined;

/** The copy of a log with what its original has gained, if the archive has not taken that in yet. */
function withNewRecords(generation: Generation, format: Format, file: string): HeldBytes | undefined {
  const stats = isLog(format, file) ? fs.statSync(file, { throwIfNoEntry: false }) : undefined;
  if (!stats) return undefined;
  const stamp = stampOf(stats);
  const originals = originalsFor(generation.copy);
  const key = [generation.id, originals.stamp(file), file].join();
  const known = lastJoin?.key === key ? lastJoin.content.deref() : undefined;
  if (known) return known;
  if (judge(generation, format, { path: file, stamp, size: stats.size }) !== "join") return undefined;
  const kept = generation.copy.bytes(generation.manifest, "skip");
  const content = originals.withStoredBytes(file, (original) => joinLogs(kept, original));
  lastJoin = { key, content: new WeakRef(content) };
  return content;
}

function withExcerpts(copy: Copy, file: string): Files {
  const manifest = copy.usableManifest();
  const format = readerNamed(manifest?.format)?.format;
  const excerpts = manifest && format ? lostExcerpts(manifest, format, file) : [];
  return new Files(new Map(excerpts.map((side) => [side.path, copy.bytes(side)])));
}

/** The source is among them at `transcriptOf` its path. Throws if it is to be read from a copy that is gone. */
export function filesOf(file: Pick<FoundFile, "path" | "copy" | "excerptsFrom">): Files {
  if (file.copy === undefined) {
    return file.excerptsFrom === undefined ? disk : withExcerpts(new Copy(file.excerptsFrom), file.path);
  }
  const generation = generationOfSource(new Copy(file.copy), file.path);
  if (!generation) throw new Error("its archived copy is gone");
  const transcript = transcriptOf(file.path);
  const format = readerNamed(generation.manifest.format)?.format;
  const content = format && transcript === file.path ? withNewRecords(generation, format, transcript) : undefined;
  // The reader counts what is skipped as a bad line, and `doctor` names the damage.
  return filesOfGeneration(generation, transcript, "skip", content);
}
