import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const folders: string[] = [];
process.on("exit", () => {
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true });
});

/** An empty folder, removed when the tests end. */
export function scratch() {
  const folder = fs.mkdtempSync(path.join(fs.realpathSync.native(os.tmpdir()), "backstory-test-"));
  folders.push(folder);
  return folder;
}

/** Writes a file and the folders above it, and returns its path. */
export function put(file: string, content: string | Uint8Array) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}
