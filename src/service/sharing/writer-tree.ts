// Lists what a writer's commit holds. Anyone may have written it, so only the folders that the layout has are opened.
import type { Git } from "../../repository/git";
import { GitError } from "../../repository/git-error";
import { type FileName, isSessionFolder, isWithdrawal, parsePath, WITHDRAWALS } from "./names";

export interface HeldFile extends FileName {
  path: string;
  blob: string;
  /** NaN if the clone lacks the blob. */
  size: number;
}

export interface WriterTree {
  files: HeldFile[];
  /** Their paths. */
  withdrawals: string[];
  /** The paths that are no part of the layout. */
  oddPaths: string[];
}

const MOST_FOLDERS = 200;
const MOST_FILES = 100_000;
const ENTRY = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s;
const FOLDER_MODE = "040000";
const FILE_MODE = "100644";

const tooLarge = (what: string) => new GitError("tooLarge", `it has more than ${what}`);

async function entriesOf(git: Git, root: string, tree: string) {
  const listing = await git.run(root, ["ls-tree", "-z", "--long", "--full-tree", tree], { isQuiet: true });
  return listing.split("\0").flatMap((line) => {
    const [, mode, id = "", size, name = ""] = ENTRY.exec(line) ?? [];
    return mode ? { mode, id, size: Number(size), name } : [];
  });
}

/** Rejects with a GitError of the kind "tooLarge" for a tree that no person's sessions make. */
export async function writerTree(git: Git, root: string, commit: string): Promise<WriterTree> {
  const tree: WriterTree = { files: [], withdrawals: [], oddPaths: [] };
  const top = await entriesOf(git, root, commit);
  if (top.length > MOST_FOLDERS) throw tooLarge(`${MOST_FOLDERS} folders`);
  let count = 0;
  for (const folder of top) {
    if (folder.mode !== FOLDER_MODE || !(isSessionFolder(folder.name) || folder.name === WITHDRAWALS)) {
      tree.oddPaths.push(folder.name);
      continue;
    }
    const entries = await entriesOf(git, root, folder.id);
    count += entries.length;
    if (count > MOST_FILES) throw tooLarge(`${MOST_FILES} files`);
    for (const { mode, id: blob, size, name } of entries) {
      const path = `${folder.name}/${name}`;
      const named = mode === FILE_MODE ? parsePath(path) : undefined;
      if (named) tree.files.push({ ...named, path, blob, size });
      else (isWithdrawal(path) ? tree.withdrawals : tree.oddPaths).push(path);
    }
  }
  return tree;
}
