// Each writer's ref is an origin.
import { groupBy } from "../../model/collections";
import { slashed } from "../../model/paths";
import { oneLine } from "../../model/text";
import { childOf } from "../../repository/disk";
import { GitError } from "../../repository/git-error";
import { shallowCommitsOf } from "../../repository/git-files";
import { isAncestor } from "../../repository/git-transfer";
import type { Unreadable } from "../../store/listed-folders";
import type { FoundFile } from "../indexing/scan";
import { type CloneView, fileInGit, type Layout, type Ref } from "../origins/layout";
import type { Origin, OriginListing } from "../origins/origin";
import { BACKSTORY_REFS, LARGEST_FILE_MIB, parseRef, VERSION, type WriterRef } from "./names";
import { type HeldFile, writerTree } from "./writer-tree";

const FORMAT = "backstory-shared";
const MOST_NAMED = 20;
const LONGEST_PATH = 200;

/** Whether sessions that name this first commit are this repository's. A shallow clone cannot tell. */
function isThisProject({ git, root, commonDir }: CloneView, project: string): Promise<boolean> {
  return git.once(`project ${project}`, async () => {
    const found = await git
      .run(root, ["rev-parse", "--verify", "--quiet", `${project}^{commit}`], {
        mayFindNothing: true,
        isQuiet: true,
      })
      .catch(() => "");
    return found !== "" || shallowCommitsOf(commonDir).size > 0;
  });
}

function whyUnread({ size }: HeldFile): string | undefined {
  if (Number.isNaN(size)) return 'this clone lacks the file; "backstory fetch" gets it';
  return size > LARGEST_FILE_MIB * 2 ** 20 ? `it is larger than ${LARGEST_FILE_MIB} MiB` : undefined;
}

async function filesOf(clone: CloneView, { name, commit }: Ref): Promise<OriginListing> {
  const tree = await writerTree(clone.git, clone.root, commit);
  const files = new Map<string, FoundFile>();
  const skipped: Unreadable[] = [];
  const skip = (path: string, why: string) => skipped.push({ path: `${name}:${oneLine(path, LONGEST_PATH)}`, why });
  for (const path of tree.oddPaths) skip(path, "it is not a shared session's file");
  for (const [project, held] of groupBy(tree.files, (file) => file.project)) {
    if (project !== undefined && !(await isThisProject(clone, project))) {
      skip(`sessions-${project}`, "its sessions are of another repository");
      continue;
    }
    for (const file of held) {
      const why = whyUnread(file);
      // The reader takes the folder of the file to be the repository's root.
      const path = childOf(slashed(clone.root), file.path.slice(file.path.indexOf("/") + 1));
      const blobs = { [path]: [{ id: file.blob, size: file.size }] };
      if (why) skip(file.path, why);
      else files.set(path, fileInGit(path, blobs, { format: FORMAT, modifiedMs: 0 }));
    }
  }
  const more = skipped.splice(MOST_NAMED).length;
  if (more > 0) skipped.push({ path: name, why: `${more} more of its files were skipped` });
  return { files, unreadable: skipped };
}

async function listing(clone: CloneView, ref: Ref, lastCommit: string | undefined): Promise<OriginListing> {
  // A writer drops its history only to take something back. Git may since have deleted the last commit.
  const tookBack =
    lastCommit !== undefined && !(await isAncestor(clone.git, clone.root, lastCommit, ref.commit).catch(() => false));
  try {
    return { ...(await filesOf(clone, ref)), tookBack };
  } catch (error) {
    // This is an answer, not a failure, so that the tree is not listed again for every question.
    if (!(error instanceof GitError) || error.kind !== "tooLarge") throw error;
    return { files: new Map(), unreadable: [{ path: ref.name, why: error.message }], tookBack };
  }
}

function originOf(clone: CloneView, ref: Ref, { writer }: WriterRef): Origin {
  const { name, email } = ref.author;
  const person = /[\w.-]{1,30}/.exec(email ?? name ?? "")?.[0] ?? "someone";
  return {
    key: ref.name,
    name: `${person}-${writer.slice(-4)}`,
    author: ref.author,
    isColleagues: !clone.isUser(ref.author),
    stamp: ref.commit,
    list: (lastCommit) => listing(clone, ref, lastCommit),
  };
}

export const sharedLayout: Layout = (clone) => {
  const refs = clone.refs
    .filter(({ name }) => name.startsWith(`${BACKSTORY_REFS}/`))
    .map((ref) => ({ ref, named: parseRef(ref.name) }));
  // A ref that was fetched by hand would still hold what its writer has since withdrawn.
  const fetched = new Set(refs.flatMap(({ named }) => (named?.remote === undefined ? [] : named.writer)));
  const origins: Origin[] = [];
  const unreadable: Unreadable[] = [];
  for (const { ref, named } of refs) {
    if (!named) unreadable.push({ path: ref.name, why: "it is not named as a writer's ref is" });
    else if (named.version !== VERSION)
      unreadable.push({ path: ref.name, why: `it is in format ${named.version}, which needs a newer Backstory` });
    else if (named.remote !== undefined || !fetched.has(named.writer)) origins.push(originOf(clone, ref, named));
  }
  return Promise.resolve({ origins, unreadable });
};
