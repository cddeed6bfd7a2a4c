import path from "node:path";
import which from "which";

/**
 * The program that an absolute path or a bare name stands for. A name is looked for only in the absolute entries of PATH,
 * never in the current folder, because a repository must not be able to supply the program.
 */
export function executableOf(command: string): string | undefined {
  for (const candidate of candidatesOf(command)) {
    const found = which.sync(candidate, { nothrow: true });
    if (found !== null) return found;
  }
  return undefined;
}

function candidatesOf(command: string): string[] {
  if (path.isAbsolute(command)) return [command];
  if (path.basename(command) !== command) return [];
  return absolutePathEntries().map((folder) => path.join(folder, command));
}

export const absolutePathEntries = (): string[] =>
  (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
