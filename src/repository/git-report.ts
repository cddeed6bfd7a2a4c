import { dirname } from "node:path";
import type { GitReport, RepositoryReport } from "../model/answers";
import type { Git } from "./git";
import { GitError } from "./git-error";

async function problemOr<T>(report: () => Promise<T>): Promise<T | { problem: string }> {
  try {
    return await report();
  } catch (error) {
    if (!(error instanceof GitError) || error.kind === "cancelled") throw error;
    return { problem: error.message };
  }
}

async function repositoryReport(git: Git, root: string): Promise<RepositoryReport> {
  const ask = (...args: string[]) => git.run(root, args, { mayFindNothing: true, isQuiet: true });
  const found = await problemOr(async () => {
    const isShallow = (await ask("rev-parse", "--is-shallow-repository")).trim() === "true";
    const promisors = await ask("config", "--get-regexp", "^(remote\\..*\\.promisor|extensions\\.partialclone)$");
    // This fails if HEAD's commit is damaged, and finds nothing before the first commit.
    const head = (await ask("rev-parse", "--verify", "--quiet", "HEAD")).trim();
    if (head) await ask("ls-tree", head);
    return { isShallow, isPartial: promisors.split("\n").some((line) => line !== "" && !line.endsWith(" false")) };
  });
  return { root, ...found };
}

/** Which git is run, and whether it can read these checkouts. */
export function gitReport(git: Git, roots: readonly string[]): Promise<GitReport> {
  return problemOr(async () => {
    const path = await git.executable();
    const found = await problemOr(async () => {
      const version = await git.run(dirname(path), ["--version"], { isQuiet: true });
      const repositories = await Promise.all(roots.map((root) => repositoryReport(git, root)));
      return { version: version.replace("git version", "").trim(), repositories };
    });
    return { path, ...found };
  });
}
