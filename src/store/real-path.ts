import fs from "node:fs";
import path from "node:path";

/** The real path, also of what is gone: links are followed as far as the path exists. */
export function whereItWas(folder: string): string {
  const parent = path.dirname(folder);
  try {
    // Most agents' folders are missing, and a throw for each would slow every command.
    if (fs.existsSync(folder)) return fs.realpathSync.native(folder);
  } catch {
    // One that cannot be resolved must not cost the scan of the others.
  }
  return parent === folder ? folder : path.join(whereItWas(parent), path.basename(folder));
}
