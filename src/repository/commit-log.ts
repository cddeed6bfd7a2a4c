// Commits with their messages.
import type { Compared } from "../model/change-set";
import type { Git } from "./git";

export interface LoggedCommit {
  id: string;
  /** In milliseconds since 1970. A rebase keeps the first, and sets the second. */
  authored: number;
  committed: number;
  subject: string;
  body: string;
}

async function log(git: Git, root: string, args: readonly string[]): Promise<LoggedCommit[]> {
  const output = await git.run(root, ["log", "-z", "--format=%H %at %ct%n%s%n%b", ...args, "--"]);
  return output
    .split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [header = "", subject = "", ...body] = entry.split("\n");
      const [id = "", authored, committed] = header.split(" ");
      return {
        id,
        authored: Number(authored) * 1000,
        committed: Number(committed) * 1000,
        subject,
        body: body.join("\n"),
      };
    });
}

/** Those that `head` has beyond `base`, oldest first. */
export const commitsBetween = async (git: Git, { root, base, head }: Compared): Promise<LoggedCommit[]> =>
  head === undefined
    ? []
    : git.once(`commits ${root} ${base ?? ""} ${head}`, () =>
        log(git, root, ["--reverse", head, ...(base ? [`^${base}`] : [])]),
      );

/** On any branch from a time on, oldest first. */
export const commitsMentioning = (git: Git, root: string, texts: string[], since: number): Promise<LoggedCommit[]> =>
  log(git, root, [
    "--reverse",
    "--branches",
    "--remotes",
    "--fixed-strings",
    `--since=${new Date(since).toISOString()}`,
    ...texts.map((text) => `--grep=${text.replaceAll("\0", "")}`),
  ]);
