// A checkout's branches, each with the trunk that it is compared with.
import type { Revisions } from "../model/change-set";
import type { Git } from "./git";

const RELEASE_TRUNKS = ["main", "master", "trunk"];
/** Where a repository has both kinds, work branches off these. */
const DEVELOPMENT_TRUNKS = ["develop", "development", "dev"];

interface Branch {
  /** As git shortens it, such as "origin/main". */
  name: string;
  /** Without its remote. */
  ownName: string;
  remote?: string;
  commit: string;
  /** Of that commit, in seconds. */
  time: number;
  /** Of a remote's HEAD: its default branch. */
  target: string;
}

const linesOf = async (git: Git, root: string, ...args: string[]) =>
  (await git.run(root, args, { mayFindNothing: true })).split("\n").filter(Boolean);

/** The current one first, then the newest. */
async function listBranches(git: Git, root: string, ...filters: string[]): Promise<Branch[]> {
  const format = "--format=%(refname) %(refname:short) %(objectname) %(committerdate:unix) %(symref:short)";
  const order = ["--sort=-committerdate", "--sort=-HEAD"];
  const lines = await linesOf(git, root, "for-each-ref", format, ...order, ...filters, "refs/heads", "refs/remotes");
  return lines.map((line) => {
    const [ref = "", name = "", commit = "", seconds, target = ""] = line.split(" ");
    const [, remote, ownName = name] = /^refs\/(?:heads|remotes\/([^/]+))\/(.+)/.exec(ref) ?? [];
    return { name, ownName, remote, commit, time: Number(seconds), target };
  });
}

/** Origin's copy is preferred, since a local trunk is often behind. */
function firstNamed(branches: readonly Branch[], names: readonly string[]): Branch | undefined {
  const copies = names.flatMap((name) => branches.filter(({ ownName }) => ownName === name));
  return copies.find(({ remote }) => remote === "origin") ?? copies.find(({ remote }) => !remote) ?? copies[0];
}

/** The best guess at a trunk of no usual name, since work is newer than what it branched off. */
const oldest = (branches: readonly Branch[]): Branch | undefined => branches.toSorted((a, b) => a.time - b.time)[0];

/** The names of the branches that hold the first commit which `development` has beyond `trunk`. */
async function branchedOff(git: Git, root: string, development: Branch, trunk: Branch): Promise<Set<string>> {
  const range = `${trunk.commit}..${development.commit}`;
  const first = (await linesOf(git, root, "rev-list", "--first-parent", range, "--")).at(-1);
  const holders = first === undefined ? [] : await listBranches(git, root, `--contains=${first}`);
  return new Set(holders.map(({ name }) => name));
}

/** At most `most` local branches, and as many remote ones. A remote branch that equals its local one is left out. */
export async function branchesOf(git: Git, root: string, most: number): Promise<Revisions["branches"]> {
  const refs = await listBranches(git, root);
  const all = refs.filter(({ target }) => !target);
  const remoteDefault = firstNamed(refs, ["HEAD"])?.target;
  const development = firstNamed(all, DEVELOPMENT_TRUNKS);
  const trunk =
    all.find(({ name }) => name === remoteDefault) ?? firstNamed(all, RELEASE_TRUNKS) ?? development ?? oldest(all);
  if (!trunk) return [];
  const offDevelopment = development && (await branchedOff(git, root, development, trunk));

  const local = all.filter(({ remote }) => !remote);
  const localCommits = new Map(local.map(({ ownName, commit }) => [ownName, commit]));
  const remote = all.filter(({ remote, ownName, commit }) => remote && localCommits.get(ownName) !== commit);
  return [...local.slice(0, most), ...remote.slice(0, most)].flatMap((branch) => {
    const { name, ownName } = branch;
    const isOffDevelopment = development && ownName !== development.ownName && offDevelopment?.has(name);
    const base = (isOffDevelopment ? development : trunk).name;
    return name === base ? [] : { name, base, range: `${base}...${name}`, ...(branch.remote && { isRemote: true }) };
  });
}
