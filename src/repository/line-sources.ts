// Where each line of a file stood in the commit that brought it, by `git blame`.
import { entryOf, keepRecent } from "../model/collections";
import { blobsAt } from "./blobs";
import type { Git } from "./git";
import { BLAME_OPTIONS, type Commit } from "./line-origins";

export interface AuthoredCommit extends Commit {
  author: string;
}

export interface LineSource {
  text: string;
  commit: AuthoredCommit;
  /** The file's name and the line's number, from 1, in that commit. */
  path: string;
  number: number;
}

const LARGEST_FILE = 8 * 2 ** 20;
const MOST_REMEMBERED = 8;
/** Typing asks again and again. A key names a commit, so no entry goes stale. */
const remembered = new Map<string, LineSource[]>();

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Git writes a name that has a quote, a backslash or a control character as a string of C. */
const unquoted = (name: string) =>
  name.startsWith('"')
    ? name
        .slice(1, -1)
        .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
          code.length > 1 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
        )
    : name;

function sourcesIn(porcelain: string): LineSource[] {
  const commits = new Map<string, AuthoredCommit>();
  /** Git repeats a commit's name for the file only if it has several. */
  const paths = new Map<AuthoredCommit, string>();
  const sources: LineSource[] = [];
  let current: Pick<LineSource, "commit" | "number"> | undefined;
  for (const line of porcelain.split("\n")) {
    const [word = "", value] = line.split(" ", 2);
    current ??= {
      commit: entryOf(commits, word, () => ({ id: word, time: 0, authored: 0, subject: "", author: "" })),
      number: Number(value),
    };
    const { commit } = current;
    const rest = line.slice(word.length + 1);
    if (line.startsWith("\t")) {
      sources.push({ ...current, text: line.slice(1), path: paths.get(commit) ?? "" });
      current = undefined;
    } else if (word === "author") commit.author = rest;
    else if (word === "author-time") commit.authored = Number(value) * 1000;
    else if (word === "committer-time") commit.time = Number(value) * 1000;
    else if (word === "summary") commit.subject = rest;
    else if (word === "filename") paths.set(commit, unquoted(rest));
  }
  return sources;
}

/** None if the commit lacks the file. `cutOff` are the commits at which a shallow clone ends, which change the answer. */
export async function lineSources(git: Git, root: string, commit: string, file: string, cutOff: ReadonlySet<string>) {
  const read = async () => {
    const blob = (await blobsAt(git, root, commit, [file])).get(file);
    if (!blob || blob.size > LARGEST_FILE) return [];
    return sourcesIn(await git.run(root, ["blame", ...BLAME_OPTIONS, commit, "--", file]));
  };
  const key = JSON.stringify([root, commit, file, [...cutOff]]);
  return keepRecent(remembered, key, remembered.get(key) ?? (await read()), MOST_REMEMBERED);
}
