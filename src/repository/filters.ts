// To compare a file on disk, git runs the filter that its attributes name: any program that the settings give.
import type { Git } from "./git";

const FILTER_SETTING = /^filter\.(.*)\.(?:clean|smudge|process)$/s;

function filterNames(git: Git, root: string): Promise<string[]> {
  return git.once(`filters ${root}`, async () => {
    const settings = (await git.run(root, ["config", "--list", "--name-only", "-z"])).split("\0");
    return [...new Set(settings.flatMap((setting) => FILTER_SETTING.exec(setting)?.[1] ?? []))];
  });
}

/**
 * Settings that turn every filter off, for a command that reads the working tree. The user's own are no exception:
 * Git LFS, for one, runs further programs that a repository's settings name.
 */
export async function withoutFilters(git: Git, root: string): Promise<Record<string, string>> {
  const config: Record<string, string> = {};
  for (const name of await filterNames(git, root)) {
    for (const program of ["clean", "smudge", "process"]) config[`filter.${name}.${program}`] = "";
    config[`filter.${name}.required`] = "false";
  }
  return config;
}

/** Notes which filters these files were compared without. */
export async function noteSkippedFilters(git: Git, root: string, files: readonly string[]): Promise<void> {
  const names = await filterNames(git, root);
  if (names.length === 0 || files.length === 0) return;
  const input = files.map((file) => `${file}\0`).join("");
  // Three fields for each file: its name, the attribute's, and the value.
  const fields = (await git.run(root, ["check-attr", "-z", "--stdin", "filter"], { input })).split("\0");
  const used = new Set(fields.filter((_, i) => i % 3 === 2));
  for (const name of names.filter((one) => used.has(one))) {
    git.note(
      `Backstory does not run git's filter "${name}", so its files may seem changed. Check them with "git diff".`,
    );
  }
}
