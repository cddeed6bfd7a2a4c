// Redacting has two steps, as forgetting has. A record keeps the secrets out of all that is read from then on. A purge
// then takes them out of what the store holds, and is run again until it has reached its end.
import fs from "node:fs";
import { setImmediate } from "node:timers/promises";
import { Files, slice } from "../../agents/reading/bytes";
import { UserError } from "../../model/errors";
import type { ChunkFolder } from "../../store/chunk-folder";
import type { IndexStore } from "../../store/index-store";
import { type Chunk, type KeptFile, type Manifest, sizeOf } from "../../store/manifest";
import type { Redactor } from "../../store/redactor";
import type { SessionMarks } from "../../store/session-marks";
import { sha256 } from "../../store/sha256";
import { writeChunks } from "./copy-chunks";

interface Store {
  index: IndexStore;
  marks: SessionMarks;
}

interface Purged {
  /** The files on the disk whose copies held a secret. */
  originals: string[];
  warnings: string[];
}

class CopyRedaction {
  /** A part of it could not be read, and so may still hold a secret. */
  isDoubtful = false;
  readonly changedFiles: string[] = [];

  constructor(
    private readonly copy: ChunkFolder,
    private readonly redactor: Redactor,
  ) {}

  async of(manifest: Manifest): Promise<Manifest> {
    const sides: KeptFile[] = [];
    for (const side of manifest.sides) sides.push({ ...side, chunks: await this.chunksOf(side) });
    const [cwd, gitRoot] = [manifest.cwd, manifest.gitRoot].map((folder) => folder && this.redactor.text(folder));
    return {
      ...manifest,
      ...(cwd && { cwd }),
      ...(gitRoot && { gitRoot }),
      chunks: await this.chunksOf(manifest),
      sides,
    };
  }

  private async chunksOf(file: KeptFile): Promise<Chunk[]> {
    const { copy } = this;
    const files = new Files(new Map([[file.path, copy.bytes(file, "skip")]])).through(this.redactor);
    const redacted = files.withStoredBytes(file.path, (bytes) => bytes);
    if (!files.canBeFiltered(file.path)) this.isDoubtful = true;
    if (redacted.size !== sizeOf(file.chunks)) {
      this.changedFiles.push(file.path);
      return writeChunks(copy, redacted, []);
    }
    const chunks: Chunk[] = [];
    let start = 0;
    for (const chunk of file.chunks) {
      await setImmediate();
      const data = slice(redacted, start, chunk.length);
      start += chunk.length;
      const differs = sha256(data) !== chunk.sha256;
      const isDamaged = differs && !copy.isSound(chunk);
      if (isDamaged) this.isDoubtful = true;
      else if (differs) this.changedFiles.push(file.path);
      chunks.push(differs && !isDamaged ? await copy.write(data) : chunk);
    }
    return chunks;
  }
}

async function purgeCopies({ archive }: IndexStore, redactor: Redactor) {
  const purged: Purged = { originals: [], warnings: [] };
  const held: string[] = [];
  for (const copy of archive.copies()) {
    const redaction = new CopyRedaction(copy, redactor);
    const { hasUnusable, isDone } = await copy.rewrite((manifest) => redaction.of(manifest));
    purged.originals.push(...new Set(redaction.changedFiles.filter((file) => fs.existsSync(file))));
    if (hasUnusable || redaction.isDoubtful)
      purged.warnings.push(
        `A part of ${copy.folder} cannot be read, so it may still hold a secret. Delete that folder to be sure.`,
      );
    if (!isDone) held.push(copy.folder);
  }
  return { purged, held };
}

/**
 * Each step can be repeated. `record` runs under the archive's lock, so no copy is made between it and the purge.
 * Undefined if there was nothing to do.
 */
export function purgeRedacted({ index, marks }: Store, record?: () => void): Promise<Purged | undefined> {
  return index.archive.exclusively(async () => {
    record?.();
    const redactor = index.redactions.unfinished();
    if (!redactor) return undefined;
    const { purged, held } = await purgeCopies(index, redactor);
    for (const [id, name] of marks.names.all().bySession) {
      if (redactor.text(name) !== name) marks.names.set(id, redactor.text(name));
    }
    // The index has a secret's words, and pieces of them, in many tables. A new one never had them.
    index.startAfresh();
    if (held.length > 0)
      throw new UserError(
        `Files in ${held.join(", ")} cannot be removed. Close the program that has them open, and try again.`,
      );
    index.redactions.setFinished(redactor);
    return purged;
  });
}

/** Finishes a redaction that was cut off, and returns what its own process never got to say. */
export async function finishRedaction(store: Store): Promise<string[]> {
  const purged = store.index.redactions.unfinished() && (await purgeRedacted(store));
  if (!purged) return [];
  // Copies that were purged before the cut no longer tell of their originals.
  const files = purged.originals.length > 0 ? `, among them ${purged.originals.join(", ")}` : "";
  return [
    `A redaction that was cut off is now finished. Rotate its secrets: the agents' own files still hold them${files}.`,
    ...purged.warnings,
  ];
}
