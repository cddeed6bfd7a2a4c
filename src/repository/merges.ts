// Which merges brought a commit into a branch.
import type { Git } from "./git";

export interface Merge {
  subject: string;
  body: string;
}

/** Each commit's parents. Children come before their parents. */
type Graph = ReadonlyMap<string, readonly string[]>;

/** The innermost first. None for a commit that was made on the tip's own line, or that the tip lacks. */
function mergesAbove(graph: Graph, commit: string): string[] {
  const holders = new Set([commit]);
  for (const [id, parents] of [...graph].reverse()) if (parents.some((parent) => holders.has(parent))) holders.add(id);
  const merges: string[] = [];
  let [id] = graph.keys();
  while (id !== undefined && id !== commit) {
    const parents = graph.get(id) ?? [];
    const holder = parents.find((parent) => holders.has(parent));
    if (holder !== undefined && holder !== parents[0]) merges.unshift(id);
    id = holder;
  }
  return merges;
}

/** From the tip down to where all these commits branched off. */
async function graphAbove(git: Git, root: string, tip: string, commits: readonly string[]): Promise<Graph> {
  const [only, another] = commits;
  const common = another
    ? await git.run(root, ["merge-base", "--octopus", ...commits], { mayFindNothing: true })
    : only;
  const floor = common?.trim() ? [`^${common.trim()}`] : [];
  const listed = await git.run(root, ["rev-list", "--parents", "--topo-order", tip, ...floor, "--"]);
  const lines = listed.split("\n").filter(Boolean);
  return new Map(lines.map((line) => line.split(" ")).map(([id = "", ...parents]) => [id, parents]));
}

/** For each commit, the merges through which it came to the tip, the innermost first. All are whole ids. */
export async function mergesThatBrought(git: Git, root: string, tip: string, commits: readonly string[]) {
  const graph = await graphAbove(git, root, tip, commits);
  const chains = commits.map((commit) => ({ commit, ids: mergesAbove(graph, commit) }));
  const input = [...new Set(chains.flatMap(({ ids }) => ids))].map((id) => `${id}\n`).join("");
  const log = input && (await git.run(root, ["log", "-z", "--no-walk", "--format=%H%n%s%n%b", "--stdin"], { input }));
  const merges = new Map<string, Merge>();
  for (const [id = "", subject = "", ...body] of log.split("\0").map((entry) => entry.split("\n"))) {
    merges.set(id, { subject, body: body.join("\n") });
  }
  return new Map(chains.map(({ commit, ids }) => [commit, ids.flatMap((id) => merges.get(id) ?? [])]));
}
