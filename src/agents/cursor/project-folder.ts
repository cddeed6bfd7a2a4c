// Cursor names a project's folder after its path, with a dash for every run of other characters than letters and digits.
import fs from "node:fs";
import path from "node:path";
import { isAbsolutePath } from "../../model/paths";

const LONGEST_PATH = 4096;

const slugOf = (text: string) => (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");

/** The folder with this name that holds one of these paths. */
export function folderAbove(paths: readonly string[], project: string): string | undefined {
  const slug = slugOf(project);
  for (const candidate of new Set(paths.filter((one) => isAbsolutePath(one) && one.length < LONGEST_PATH))) {
    for (const { index } of candidate.matchAll(/[\\/]|$/g)) {
      if (index > 0 && slugOf(candidate.slice(0, index)) === slug) return candidate.slice(0, index);
    }
  }
  return undefined;
}

function entriesOf(folder: string): fs.Dirent[] | undefined {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return undefined;
  }
}

/** `rest` is the part of the slug that the path below `folder` must spell. */
function foldersSpelling(folder: string, rest: string): string[] {
  const entries = entriesOf(folder);
  if (!entries) return [];
  if (rest === "" && entries.some(({ name }) => name === ".git")) return [folder];
  const deeper = entries.flatMap((entry) => {
    const slug = slugOf(entry.name);
    // A name in another script leaves nothing in the slug. A link of that kind could lead round in a circle.
    const fits = slug === "" ? entry.isDirectory() : `${rest}-`.startsWith(`${slug}-`);
    return fits ? foldersSpelling(path.join(folder, entry.name), slug ? rest.slice(slug.length + 1) : rest) : [];
  });
  return rest === "" ? [folder, ...deeper] : deeper;
}

/** The folder of this machine that has this name, unless several have, such as `shop/admin` and `shop-admin`. */
export function folderOnDisk(project: string): string | undefined {
  const slug = slugOf(project);
  const drive = process.platform === "win32" ? /^([a-z])-/.exec(slug)?.[1] : undefined;
  const [only, other] = drive
    ? foldersSpelling(`${drive.toUpperCase()}:\\`, slug.slice(2))
    : foldersSpelling(path.sep, slug);
  return slug && other === undefined ? only : undefined;
}
