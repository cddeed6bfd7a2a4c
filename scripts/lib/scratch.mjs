import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const folders = [];

process.once("exit", () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

/** A new folder that goes when this process ends. Its name is short because editors put sockets in it. */
export function createScratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "backstory-")));
  folders.push(folder);
  return folder;
}

/** Signals skip "exit" handlers, which are what removes scratch folders and stops servers. */
export function exitOnSignals() {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(130));
}
