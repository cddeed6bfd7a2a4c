// The refs of a clone that may hold sessions.
import type { Author } from "../../model/session";
import { present } from "../../model/text";
import type { Git } from "../../repository/git";
import { SESSION_REFS } from "../../repository/session-refs";
import type { Ref } from "./layout";

const REF_FORMAT = "--format=%(objecttype)%00%(refname)%00%(objectname)%00%(authorname)%00%(authoremail)";

export async function sessionRefsOf(git: Git, root: string): Promise<Ref[]> {
  const lines = (await git.run(root, ["for-each-ref", REF_FORMAT, ...SESSION_REFS])).split("\n");
  return lines.flatMap((line) => {
    const [type, name = "", commit = "", authorName, email] = line.split("\0");
    const author = present<Author>({ name: authorName || undefined, email: email?.slice(1, -1) || undefined });
    return type === "commit" ? { name, commit, author } : [];
  });
}
