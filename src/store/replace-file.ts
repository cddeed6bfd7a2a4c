import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { dirname } from "node:path";

/** How Windows, and some shared and network file systems, say that they cannot sync a folder. */
const CANNOT_SYNC = ["EACCES", "EBADF", "EINVAL", "EISDIR", "ENOSYS", "ENOTSUP", "EPERM"];

/** A new name survives a power cut only once its folder is on the disk. */
export function syncFolder(folder: string): void {
  let handle: number | undefined;
  try {
    handle = fs.openSync(folder, "r");
    fs.fsyncSync(handle);
  } catch (error) {
    if (!CANNOT_SYNC.includes((error as { code?: string }).code ?? "")) throw error;
  } finally {
    if (handle !== undefined) fs.closeSync(handle);
  }
}

/** Private, with its parents, and there after a power cut. */
export function makeFolder(folder: string): void {
  if (fs.existsSync(folder)) return;
  const parent = dirname(folder);
  if (parent !== folder) makeFolder(parent);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  syncFolder(parent);
}

/** Other processes, and this one after a crash, find either the old file or all of the new one. */
export function replaceFile(file: string, content: string | Buffer): void {
  const draft = `${file}.${randomUUID()}.tmp`;
  makeFolder(dirname(file));
  try {
    fs.writeFileSync(draft, content, { mode: 0o600, flush: true });
    fs.renameSync(draft, file);
    syncFolder(dirname(file));
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

export function replaceJsonFile(file: string, value: unknown): void {
  replaceFile(file, `${JSON.stringify(value, null, 1)}\n`);
}
