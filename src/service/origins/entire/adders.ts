// Who added each session's folder to a checkpoint. Nothing else in Entire's data names a person.
import { parseIndexed } from "../../../model/errors";
import { keyOf } from "../../../model/indexed";
import type { Author } from "../../../model/session";
import { oneLine, present, withoutEscapes } from "../../../model/text";
import { GitError } from "../../../repository/git-error";
import { shallowCommitsOf } from "../../../repository/git-files";
import { isAncestor } from "../../../repository/git-transfer";
import type { Ref } from "../layout";
import type { CloneObjects } from "./objects";
import type { Stores } from "./stores";

/** The path of a metadata.json from its commit's root, and that commit's author and time. */
type Addition = [path: string, name: string, email: string, seconds: number];

/** What Entire signs with where git has no identity, and when it moves old data. */
const NOBODYS_NAME = /^(?:unknown|entire migration)$/i;
const NOBODYS_ADDRESS = /^(?:entire|unknown)@local$/i;
const LONGEST_NAME = 100;
const METADATA = /^(?:\w\w\/\w{10,24}\/)?(?:\d{1,4}\/)?metadata\.json$/;
const LOG = ["log", "--format=%x01%S%x02%H%x02%an%x02%ae%x02%at", "--name-only", "--no-renames", "--diff-filter=A"];

const tidy = (text: string) => oneLine(withoutEscapes(text), LONGEST_NAME) || undefined;

function personOf([, name, email]: Addition): Author | undefined {
  const isNobody = NOBODYS_NAME.test(name) || NOBODYS_ADDRESS.test(email);
  const author = present<Author>({ name: tidy(name), email: tidy(email) });
  return isNobody || (author.name ?? author.email) === undefined ? undefined : author;
}

/** By the revision that led to them. Undefined if git cannot tell, as in a clone without trees. */
async function additionsBy({ git, root, commonDir }: CloneObjects, revisions: readonly string[]) {
  const found = new Map<string, Addition[]>(revisions.map((revision) => [revision, []]));
  if (revisions.length === 0) return found;
  let output;
  try {
    output = await git.run(root, [...LOG, "--stdin"], { input: `${revisions.join("\n")}\n`, isQuiet: true });
  } catch (error) {
    if (error instanceof GitError && error.kind !== "cancelled") return undefined;
    throw error;
  }
  const shallow = shallowCommitsOf(commonDir);
  for (const entry of `\n${output}`.split("\n\x01")) {
    const [header = "", ...paths] = entry.split("\n");
    const [source = "", commit = "", name = "", email = "", seconds] = header.split("\x02");
    // Where a shallow clone's history is cut off, one commit seems to have added everything.
    if (shallow.has(commit)) continue;
    for (const path of paths) if (METADATA.test(path)) found.get(source)?.push([path, name, email, Number(seconds)]);
  }
  return found;
}

/** Only the commits that are new since the last look are read. */
async function additionsOnBranch(clone: CloneObjects, { name, commit }: Ref, depth: string): Promise<Addition[]> {
  const { git, root, commonDir, index } = clone;
  const key = `entire:added:${commonDir}:${name}`;
  const kept = parseIndexed(index.cached(key) ?? "null") as { commit: string; depth: string; added: Addition[] } | null;
  const last = kept?.depth === depth ? kept : undefined;
  if (last?.commit === commit) return last.added;
  const before = last && (await isAncestor(git, root, last.commit, commit).catch(() => false)) ? last : undefined;
  const since = (await additionsBy(clone, before ? [commit, `^${before.commit}`] : [commit]))?.get(commit);
  const added = [...(since ?? []), ...(before?.added ?? [])];
  if (since) index.cache(key, JSON.stringify({ commit, depth, added }));
  return added;
}

/** By commit. */
async function additionsInRefs(clone: CloneObjects, commits: readonly string[], depth: string) {
  const cacheKey = (commit: string) => `entire:added:${commit}:${depth}`;
  const found = new Map<string, Addition[]>();
  for (const commit of commits) {
    const kept = clone.index.cached(cacheKey(commit));
    if (kept !== undefined) found.set(commit, parseIndexed(kept) as Addition[]);
  }
  const unseen = commits.filter((commit) => !found.has(commit));
  for (const [commit, added] of (await additionsBy(clone, unseen)) ?? []) {
    found.set(commit, added);
    clone.index.cache(cacheKey(commit), JSON.stringify(added));
  }
  return found;
}

/** Gives the person who first added a folder of a checkpoint, in whichever store. Whoever moved it later did not write it. */
export async function addersIn(clone: CloneObjects, { branches, refs }: Stores) {
  const depth = String(keyOf([...shallowCommitsOf(clone.commonDir)].join()));
  const first = new Map<string, Addition>();
  const note = (file: string, addition: Addition) => {
    if (addition[3] <= (first.get(file)?.[3] ?? Infinity)) first.set(file, addition);
  };
  const inRefs = await additionsInRefs(
    clone,
    refs.map(({ commit }) => commit),
    depth,
  );
  for (const { commit, checkpoint } of refs) {
    for (const addition of inRefs.get(commit) ?? []) note(`${checkpoint}/${addition[0]}`, addition);
  }
  for (const branch of branches) {
    for (const addition of await additionsOnBranch(clone, branch, depth)) note(addition[0].replace("/", ""), addition);
  }
  return (checkpoint: string, folder: string): Author | undefined => {
    const addition = first.get(`${checkpoint}/${folder}metadata.json`);
    return addition && personOf(addition);
  };
}
