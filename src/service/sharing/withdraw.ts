// Takes sessions out of the user's refs and their history. It needs only their ids, not the sessions.
import type { Checkout } from "../../model/checkouts";
import { groupBy } from "../../model/collections";
import { UserError } from "../../model/errors";
import type { SharedPlace, Transferred, WithdrawRequest } from "../../model/team";
import { oneLine } from "../../model/text";
import { requireIdentity } from "../../repository/git-commit";
import { withdrawalOf } from "./names";
import { type OwnRef, type RefUpdate, treeWithout } from "./own-refs";
import { placesOf, sharedPlaces } from "./places";
import {
  eachRemote,
  noSuchRemote,
  remotesOf,
  requireCheckout,
  requirePushRemote,
  type SharingContext,
} from "./remotes";
import { ownRefsOn, type Team } from "./team";

const begins = (id: string, prefix: string) => prefix !== "" && id.toLowerCase().startsWith(prefix.toLowerCase());

/** Those that are known to have one of the sessions, and the usual ones, where another machine may have put it. */
async function remotesToAsk(context: SharingContext, { ids, remote, folder }: WithdrawRequest) {
  const { catalog, places } = context;
  const known = (await sharedPlaces(context)).filter((place) => ids.some((id) => begins(place.id, id)));
  const entries = ids.map((id) => catalog.find(id));
  const roots = [
    ...known.map(({ root }) => root),
    ...entries.flatMap((one) => (one && catalog.presentRootOf(one)) ?? []),
  ];
  const isFolderNeeded = roots.length === 0 || (entries.includes(undefined) && folder && places.forGit(folder));
  if (folder !== undefined && isFolderNeeded) roots.push(folder);
  const checkouts = new Map<string, Checkout>();
  for (const root of new Set(roots)) {
    const checkout = await requireCheckout(context, root);
    if (!checkouts.has(checkout.commonDir)) checkouts.set(checkout.commonDir, checkout);
  }
  const asked: { checkout: Checkout; name: string }[] = [];
  for (const checkout of checkouts.values()) {
    const remotes = await remotesOf(context, checkout);
    const holders = known.filter(({ root }) => places.forGit(root)?.checkout.commonDir === checkout.commonDir);
    const chosen = remotes.filter(({ name, isDefault }) =>
      remote === undefined ? isDefault || holders.some((place) => place.remote === name) : name === remote,
    );
    if (chosen.length === 0 && checkouts.size === 1) throw noSuchRemote(remotes, remote);
    asked.push(...chosen.map(({ name }) => ({ checkout, name })));
  }
  return asked;
}

function whyNotShared({ catalog }: SharingContext, id: string, remotes: readonly string[]): UserError {
  const session = catalog.find(id)?.session;
  if (session?.isColleagues) {
    const whose = `${session.id} is ${session.author?.name ?? "a colleague"}'s, and only its author can withdraw it.`;
    return new UserError(`${whose} Forgetting it hides it here.`);
  }
  return new UserError(`You have shared no session "${oneLine(id, 80)}" to ${remotes.join(" or ") || "a remote"}.`, {
    inTerminal: "--remote names another.",
  });
}

export function previewWithdrawal(team: Team, request: WithdrawRequest): Promise<SharedPlace[]> {
  return team.ask("everything", async (context) => {
    if (request.ids.length === 0) return [];
    const asked = await remotesToAsk(context, request);
    const found = await eachRemote(asked, async ({ checkout, name }) => {
      const author = await requireIdentity(context.git, checkout.root);
      return placesOf(await ownRefsOn(context, checkout, name, author).current(), checkout, name);
    });
    const byId = groupBy(found.flat(), ({ id }) => id);
    const chosen = request.ids.flatMap((given) => {
      if (byId.has(given) || request.isByFilter) return byId.get(given) ?? [];
      const [id, other] = [...byId.keys()].filter((one) => begins(one, given));
      if (id === undefined) throw whyNotShared(context, given, [...new Set(asked.map(({ name }) => name))]);
      if (other !== undefined) throw new UserError(`"${given}" is ambiguous (${id}, ${other}). Give more of the id.`);
      return byId.get(id) ?? [];
    });
    return [...new Set(chosen)];
  });
}

function without(ids: ReadonlySet<string>, refs: readonly OwnRef[]): RefUpdate[] {
  return refs.flatMap((of) => {
    const going = of.files.filter(({ id }) => ids.has(id));
    const files = treeWithout(of, ids);
    for (const { id } of going) files.set(withdrawalOf(id), { text: "" });
    return going.length > 0 ? { of, files, message: "Withdraw sessions", takesBack: true } : [];
  });
}

export function withdraw(team: Team, places: readonly SharedPlace[]): Promise<Transferred> {
  return team.changingRefs([...new Set(places.map(({ root }) => root))], async (context) => {
    const groups = groupBy(places, ({ root, remote }) => JSON.stringify([root, remote]));
    await eachRemote([...groups.values()], async (group) => {
      const checkout = await requireCheckout(context, group[0].root);
      const { name } = await requirePushRemote(context, checkout, group[0].remote);
      const author = await requireIdentity(context.git, checkout.root);
      const ids = new Set(group.map(({ id }) => id));
      await ownRefsOn(context, checkout, name, author).update((refs) => without(ids, refs));
    });
    return { sessions: [...new Set(places.map(({ id }) => id))] };
  });
}
