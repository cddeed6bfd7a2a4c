// A machine says which repository each of its checkouts is of, since no other can look at its disk.
import { list, objects, string } from "../../agents/json";
import type { Checkout, DeclaredCheckout } from "../../model/checkouts";
import { messageOf } from "../../model/errors";
import { isAbsolutePath, pathBelow, pathKey } from "../../model/paths";
import { compareText, present } from "../../model/text";
import { exists, lineage } from "../../repository/disk";
import { GitHistory } from "../../repository/git-history";
import type { Unreadable } from "../../store/listed-folders";
import type { Context } from "../context";
import type { MachineFolder } from "./machine-folder";

const CHECKOUTS = /^checkouts\.(\d{1,12})\.json$/;
const MOST_FIRST_COMMITS = 20;

const numberOf = (name: string) => Number(CHECKOUTS.exec(name)?.[1] ?? 0);

/** The latest first. */
const listsOf = (machine: MachineFolder) =>
  machine
    .names()
    .filter((name) => CHECKOUTS.test(name))
    .sort((a, b) => numberOf(b) - numberOf(a));

function readList(machine: MachineFolder, name: string): DeclaredCheckout[] {
  return objects(machine.read(name).checkouts).flatMap(({ root, remote, upstream, clonedFrom, firstCommits }) => {
    if (typeof root !== "string" || !isAbsolutePath(root)) return [];
    const commits = list(firstCommits).flatMap((commit) => /^[0-9a-f]{40,64}$/.exec(string(commit) ?? "")?.[0] ?? []);
    return present<DeclaredCheckout>({
      root,
      remote: string(remote),
      upstream: string(upstream),
      clonedFrom: string(clonedFrom),
      firstCommits: commits.length > 0 ? commits.slice(0, MOST_FIRST_COMMITS) : undefined,
    });
  });
}

/** By the latest list that can be read, if there is one. */
export function checkoutsIn(machine: MachineFolder): { checkouts?: DeclaredCheckout[]; skipped: Unreadable[] } {
  const skipped: Unreadable[] = [];
  for (const name of listsOf(machine)) {
    try {
      return { checkouts: readList(machine, name), skipped };
    } catch (error) {
      skipped.push({ path: machine.fileOf(name), why: messageOf(error) });
    }
  }
  return { skipped };
}

/** By their roots as transcripts spell them, which may be through a link. */
function recordedCheckouts({ index, places }: Context): Map<string, Checkout> {
  const found = new Map<string, Checkout>();
  for (const folder of index.syncedSources.ownFolders()) {
    const checkout = places.checkoutOf(folder);
    const below = checkout && pathBelow(checkout.root, places.realOf(folder));
    const root = below === undefined ? undefined : lineage(folder)[below === "" ? 0 : below.split("/").length];
    if (checkout && root && pathKey(places.realOf(root)) === pathKey(checkout.root)) found.set(root, checkout);
  }
  return found;
}

async function firstCommitsOf({ git }: Context, { root }: Checkout): Promise<string[] | undefined> {
  if (!git.allowed || !exists(`${root}/.git`)) return undefined;
  const commits = await git.optional(new GitHistory(git, root).firstCommits());
  return commits?.length ? commits.slice(0, MOST_FIRST_COMMITS) : undefined;
}

/** What was said before stays, as its sessions do, unless the project is now excluded. */
export async function declareCheckouts(context: Context, own: MachineFolder): Promise<void> {
  const before = checkoutsIn(own).checkouts ?? [];
  const byRoot = new Map(before.map((checkout) => [checkout.root, checkout]));
  for (const [root, checkout] of recordedCheckouts(context)) {
    const { remote, upstream, clonedFrom } = checkout;
    const known = byRoot.get(root);
    // Finding them walks the whole history.
    const isKnown = known?.firstCommits && known.remote === remote && known.clonedFrom === clonedFrom;
    const firstCommits = isKnown ? known.firstCommits : await firstCommitsOf(context, checkout);
    byRoot.set(root, present<DeclaredCheckout>({ root, remote, upstream, clonedFrom, firstCommits }));
  }
  const isExcluded = context.index.exclusions.test();
  const redactor = context.index.redactions.redactor();
  const holdsSecret = (checkout: DeclaredCheckout) => redactor?.apply(Buffer.from(JSON.stringify(checkout)));
  const checkouts = [...byRoot.values()]
    .filter((checkout) => !isExcluded({ gitRoot: checkout.root }) && !holdsSecret(checkout))
    .sort((a, b) => compareText(a.root, b.root));
  if (JSON.stringify(checkouts) === JSON.stringify(before)) return;
  const earlier = listsOf(own);
  own.write(`checkouts.${String(numberOf(earlier[0] ?? "") + 1)}.json`, { checkouts });
  own.remove(earlier);
}
