// Which remotes a clone has. Only a name from its own settings is ever handed to git.
import type { Checkout } from "../../model/checkouts";
import { UserError } from "../../model/errors";
import { repositoryName, withoutCredentials } from "../../model/remotes";
import type { Remote } from "../../model/team";
import { oneLine } from "../../model/text";
import { GitError } from "../../repository/git-error";
import type { SharingState } from "../../store/sharing-state";
import type { Context } from "../context";

export interface SharingContext extends Context {
  state: SharingState;
}

/** It cannot be taken for an option, and fits in a ref's name. */
const PLAIN_NAME = /^(?!.*(?:\.\.|\/[./]|\.lock(?:\/|$)|[./]$))[\p{L}\p{N}_][\p{L}\p{N}_./+@-]*$/u;

export async function requireCheckout({ places, git }: Context, folder: string): Promise<Checkout> {
  // This says why, where git may not run.
  await git.executable();
  const checkout = places.forGit(folder)?.checkout;
  if (checkout) return checkout;
  throw new UserError(`${folder} is in no git repository. Sessions are shared and fetched through one.`);
}

export async function remotesOf({ git, state }: SharingContext, { root, commonDir }: Checkout): Promise<Remote[]> {
  const listed = [...(await git.run(root, ["remote", "--verbose"])).matchAll(/^(\S+)\t(.+) \(fetch\)(?: \[.*\])?$/gm)];
  const remotes = listed
    .map(([, name = "", url = ""]) => ({ name, url: withoutCredentials(url) }))
    .filter(({ name }) => PLAIN_NAME.test(name));
  // If the one used last is gone there is no default: "origin" may be public where that one was private.
  const usual = state.lastRemote(commonDir) ?? "origin";
  return remotes.map((remote) => ({ ...remote, isDefault: remote.name === usual }));
}

export function noSuchRemote(remotes: readonly Remote[], name: string | undefined): UserError {
  const missing = name === undefined ? "default remote" : `remote named "${oneLine(name, 80)}"`;
  if (remotes.length === 0) return new UserError('This repository has no remote. Add one with "git remote add".');
  const names = remotes.map((remote) => remote.name).join(", ");
  return new UserError(`This repository has no ${missing}. Name one of ${names}, or add one with "git remote add".`);
}

/** By default the one that sessions go to. */
async function requireRemote(context: SharingContext, checkout: Checkout, name?: string): Promise<Remote> {
  const remotes = await remotesOf(context, checkout);
  const remote = remotes.find((one) => (name === undefined ? one.isDefault : one.name === name));
  if (!remote) throw noSuchRemote(remotes, name);
  return remote;
}

/** With the address that is pushed to. What went to a place that is not fetched from could not be found to withdraw. */
export async function requirePushRemote(context: SharingContext, checkout: Checkout, name?: string): Promise<Remote> {
  const remote = await requireRemote(context, checkout, name);
  const printed = await context.git.run(checkout.root, ["remote", "get-url", "--push", "--all", "--", remote.name]);
  const urls = printed.trim().split("\n").map(withoutCredentials);
  const [url = remote.url] = urls;
  const nameOf = (address: string) => repositoryName(address)?.toLowerCase() ?? address.replace(/^file:\/\//, "");
  if (urls.length === 1 && nameOf(url) === nameOf(remote.url)) return { ...remote, url };
  throw new UserError(
    `${remote.name} fetches from ${remote.url} but pushes to ${urls.join(" and ")}. Sessions need a remote with one repository: add one with "git remote add".`,
  );
}

/** A remote that fails does not keep the others from their turn. Rejects afterwards, with every reason. */
export async function eachRemote<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const reasons: string[] = [];
  for (const item of items) {
    try {
      results.push(await work(item));
    } catch (error) {
      if (!(error instanceof UserError) || (error instanceof GitError && error.kind === "cancelled")) throw error;
      reasons.push(error.message);
    }
  }
  if (reasons.length === 0) return results;
  throw new UserError([...reasons, ...(results.length > 0 ? ["The other remotes gave no trouble."] : [])].join(" "));
}

/** Those that `fetch` asks unless one is named. Each was chosen by the user, never by a repository's files. */
export function usualRemotes({ state }: SharingContext, { commonDir }: Checkout, remotes: readonly Remote[]): Remote[] {
  return remotes.filter(
    ({ name, isDefault }) =>
      isDefault || name === "origin" || remotes.length === 1 || state.wasFetched(commonDir, name),
  );
}
