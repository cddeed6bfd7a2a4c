// Which names git tracks and which it ignores. Each throws if git fails, since a guess could let a private file leave.
import type { Git } from "./git";

/** Not `--all`: a stash holds files that git does not track, and so do the snapshots that Entire keeps as branches. */
const HISTORY = ["--exclude=entire/*", "--branches", "--exclude=*/entire/*", "--remotes", "--tags"];

const fieldsOf = (output: string) => output.split("\0").filter(Boolean);

/** Those that are committed or staged in this checkout. */
export const trackedNames = (git: Git, root: string): Promise<Set<string>> =>
  git.once(`tracked ${root}`, async () => new Set(fieldsOf(await git.run(root, ["ls-files", "-z", "--cached"]))));

/** The files at or below these names that any commit of any branch has had. */
export async function namesInHistory(git: Git, root: string, names: readonly string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const log = ["log", "--full-history", "--no-renames", "--name-only", "--format=", "-z", "--ignore-missing"];
  const input = ["--", ...names, ""].join("\n");
  return fieldsOf(await git.run(root, [...log, ...HISTORY, "HEAD", "--stdin"], { input }));
}

/** Of the commits that any branch has had since this time. */
export async function subjectsSince(git: Git, root: string, since: Date): Promise<string[]> {
  const log = ["log", "--format=%s", "-z", `--since=${since.toISOString()}`, "--ignore-missing"];
  return fieldsOf(await git.run(root, [...log, ...HISTORY, "HEAD", "--"]));
}

/** Those that a rule of this checkout ignores, whether or not they exist or are tracked. */
export async function ignoredAmong(git: Git, root: string, names: readonly string[]): Promise<string[]> {
  if (names.length === 0) return [];
  // With "./", a name that begins with a colon is no pattern.
  const input = names.map((name) => `./${name}\0`).join("");
  const args = ["--no-literal-pathspecs", "check-ignore", "-z", "--no-index", "--stdin"];
  return fieldsOf(await git.run(root, args, { input, mayFindNothing: true })).map((name) => name.slice(2));
}
