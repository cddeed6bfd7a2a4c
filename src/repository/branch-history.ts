import { withoutSpace } from "../model/text";
import { entryOf } from "../model/collections";
import type { Git } from "./git";
import { headOf } from "./revisions";

const PLAIN = ["--no-ext-diff", "--no-textconv", "--no-color", "--root"];
const REVISIONS = { here: ["HEAD"], elsewhere: ["--branches", "--remotes", "--not", "HEAD"] };

/** What was committed from some time on, to the branch that is checked out and to others. One process for many files. */
export class BranchHistory {
  constructor(
    private readonly git: Git,
    private readonly root: string,
    private readonly since: number,
  ) {}

  /** Changes when any branch does. Undefined before the first commit. */
  async tips(): Promise<string | undefined> {
    const head = await headOf(this.git, this.root);
    return head && head + (await this.git.run(this.root, ["rev-parse", "--branches", "--remotes"]));
  }

  /** By file, without white space. Undefined if git fails. */
  async addedLines(where: keyof typeof REVISIONS, files: readonly string[]) {
    const patch = ["--format=", "-p", "-U0", "--no-renames", "--no-prefix", "--full-history"];
    const log = await this.log([...patch, ...REVISIONS[where], "--", ...files]);
    if (log === undefined) return undefined;
    const added = new Map<string, Set<string>>();
    for (const diff of log.split("\ndiff --git ")) {
      const [header = "", ...lines] = diff.split("\n+").slice(1);
      const known = entryOf(added, /^\+\+ ([^\t\n]*)/.exec(header)?.[1] ?? "", () => new Set<string>());
      for (const line of lines) known.add(withoutSpace(line.split("\n", 1)[0] ?? ""));
    }
    return added;
  }

  private log(args: string[]): Promise<string | undefined> {
    return this.git.optional(
      this.git.run(this.root, ["log", `--since=${new Date(this.since).toISOString()}`, ...PLAIN, ...args]),
    );
  }
}
