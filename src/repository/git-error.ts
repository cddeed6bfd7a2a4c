import { UserError } from "../model/errors";
import { oneLine } from "../model/text";

export type GitErrorKind = "missing" | "notAllowed" | "refused" | "timedOut" | "failed" | "tooLarge" | "cancelled";

/** Git gave no answer. The message has the reason and a next step, and is written for the user. */
export class GitError extends UserError {
  constructor(
    readonly kind: GitErrorKind,
    message: string,
  ) {
    super(message);
  }
}

const LONGEST_REASON = 200;
const OTHER_OWNER = /dubious ownership|unsafe repository/;
const NOT_FETCHED = /promisor remote|lazy fetching disabled/;

/** Tells why git failed from what it printed, which is in English because of the locale that it is given. */
export function failureOf(root: string, stderr: string, ending: string): GitError {
  if (OTHER_OWNER.test(stderr)) {
    return new GitError(
      "refused",
      `Git refuses to read ${root}, which belongs to another user ("dubious ownership"). If you trust it, add it to git's safe.directory setting.`,
    );
  }
  if (NOT_FETCHED.test(stderr)) {
    return new GitError(
      "failed",
      `Git lacks old versions of files in ${root}, a partial clone, and Backstory fetches nothing. Run "git blame" on a file to fetch its versions.`,
    );
  }
  const lines = stderr.split("\n").filter((line) => line.trim() !== "");
  const reason = lines.find((line) => line.startsWith("fatal: ")) ?? lines[0] ?? ending;
  return new GitError(
    "failed",
    `Git failed in ${root} (${oneLine(reason, LONGEST_REASON)}). Check that "git status" and "git log" work there.`,
  );
}
