import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Restored } from "../../model/archive";
import { messageOf, UserError } from "../../model/errors";
import { pathBelow } from "../../model/paths";
import type { Copy, KeptFile } from "../../store/copy";
import type { Engine } from "../engine";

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
function putBack(copy: Copy, file: KeptFile): boolean {
  if (isTaken(file.path)) return false;
  const draft = `${file.path}.${randomUUID()}.tmp`;
  try {
    fs.mkdirSync(path.dirname(file.path), { recursive: true, mode: 0o700 });
    fs.writeFileSync(draft, "", { mode: 0o600, flag: "wx" });
    for (const chunk of file.chunks) fs.appendFileSync(draft, copy.read(chunk), { flush: true });
    publish(draft, file.path);
    return true;
  } catch (error) {
    if (isTaken(file.path)) return false;
    throw new UserError(`${file.path} could not be restored: ${messageOf(error)}`);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Puts a session's transcripts and their side files back where the agent had them. */
export async function restore(engine: Engine, wanted: string): Promise<Restored> {
  const { index, indexer } = engine;
  const { row, session } = await engine.answer((catalog) => catalog.require(wanted));
  const [restored, existing] = [new Set<string>(), new Set<string>()];
  const failures: string[] = [];
  for (const { path: original, isCopy } of indexer.machine.knownFiles.ofSessions([row])) {
    const copy = index.archive.copyOf(original);
    const manifest = copy.usableManifest();
    if (!manifest) existing.add(original);
    else {
      if (isCopy && isTaken(original)) {
        throw new UserError(`${original} is shorter than its copy, or damaged. Move it away, then restore again.`);
      }
      const isOwn = (side: KeptFile) => !side.isExcerpt && pathBelow(path.dirname(manifest.folder), side.path);
      for (const file of [...manifest.sides.filter(isOwn), manifest]) {
        try {
          if (!restored.has(file.path)) (putBack(copy, file) ? restored : existing).add(file.path);
        } catch (error) {
          // One damaged file must not hold back the others.
          failures.push(messageOf(error));
        }
      }
    }
  }
  if (restored.size > 0) await engine.refresh();
  if (failures.length > 0) {
    const others = restored.size > 0 ? " The other files were restored." : "";
    throw new UserError(
      `${failures.join("; ")}.${others} Check that the folder can be written; doctor checks the copies.`,
    );
  }
  return { id: session.id, restored: [...restored], existing: [...existing] };
}
