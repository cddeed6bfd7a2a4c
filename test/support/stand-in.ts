import fs from "node:fs";
import path from "node:path";
import { put } from "./scratch";

/** A program that only notes how it was started. Returns a function that gives its last start, if there was one. */
export function standIn(folder: string, name: string, status = 0) {
  const log = path.join(folder, `${name}.json`);
  const script = put(
    path.join(folder, `${name}.cjs`),
    `const start = { cwd: process.cwd(), args: process.argv.slice(2) };
     require("fs").writeFileSync(__filename + ".tmp", JSON.stringify(start));
     require("fs").renameSync(__filename + ".tmp", ${JSON.stringify(log)});
     process.exit(${status});`,
  );
  const start = `"${process.execPath}" "${script}"`;
  if (process.platform === "win32") put(path.join(folder, `${name}.cmd`), `@${start} %*\r\n`);
  else fs.chmodSync(put(path.join(folder, name), `#!/bin/sh\nexec ${start} "$@"\n`), 0o755);
  fs.rmSync(log, { force: true });
  return () => (fs.existsSync(log) ? JSON.parse(fs.readFileSync(log, "utf8")) : undefined);
}
