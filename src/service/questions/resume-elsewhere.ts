// What resuming needs to know of a session that the user's other machines have too, or that came through git.
import fs from "node:fs";
import path from "node:path";
import type { Restored } from "../../model/archive";
import type { Checkout } from "../../model/checkouts";
import { UserError } from "../../model/errors";
import { pathBelow, slashed } from "../../model/paths";
import { exists, statOf } from "../../repository/disk";
import { RememberedCheckouts } from "../../store/checkouts";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import type { ThisMachine } from "../origins/this-machine";
import type { SyncCarrier } from "../sync/carrier";
import { bringHome, homecomingOf } from "../sync/put-back";

export interface Machines {
  machine: ThisMachine;
  carrier: SyncCarrier | undefined;
}

/** An id comes from a transcript, so it must not pass for an option or mean anything to a shell. */
export const SAFE_ID = /^[a-z0-9][\w.-]{0,127}$/i;

/** Throws a UserError for a session that no agent here may be given. */
export function assertResumable({ carrier, session }: StoredSession): void {
  const { id, isColleagues, author, machine = "" } = session;
  const inTerminal = SAFE_ID.test(id) ? `"backstory export ${id}" gives its text.` : undefined;
  if (carrier === "clone") {
    const whose = isColleagues ? `is ${author?.name ?? "a colleague"}'s` : "came through git";
    const message = `This session ${whose}, so it cannot be resumed or restored here. Copy it as context for a session of your own.`;
    throw new UserError(message, { inTerminal });
  }
  if (carrier === "sync" && id.endsWith(`@${machine}`)) {
    throw new UserError(
      `This is how a session went on at ${machine}, and an agent can have only one with that id. Resume it there, or copy it as context.`,
    );
  }
}

/** The session's folder in the checkout here, or that checkout's root if it has no such folder. */
export function counterpartOf({ places }: Context, entry: StoredSession) {
  const { origin, session } = entry;
  const cwd = entry.resumeCwd ?? session.cwd;
  if (cwd === undefined) return undefined;
  const theirs = places.recordedCheckoutOf(cwd, origin);
  const checkout = places.presentCheckoutFor({ cwd, origin });
  if (!theirs || !checkout) return undefined;
  const below = path.join(checkout.root, pathBelow(theirs.root, cwd) ?? "");
  const folder = statOf(slashed(below))?.isDirectory() ? below : checkout.root;
  return { folder: fs.realpathSync.native(folder), checkout, theirRoot: theirs.root };
}

/** One that ran outside any repository there goes on in the folder of that name. */
function folderHere(context: Context, entry: StoredSession): string | undefined {
  const { origin, session } = entry;
  const cwd = entry.resumeCwd ?? session.cwd;
  const counterpart = counterpartOf(context, entry);
  if (counterpart || cwd === undefined) return counterpart?.folder;
  const wasInRepository = context.index.origins
    .checkoutsOf(origin)
    .some(({ root }) => pathBelow(root, cwd) !== undefined);
  const isPlainFolder = statOf(slashed(cwd))?.isDirectory() && !context.places.checkoutOf(cwd);
  return !wasInRepository && isPlainFolder ? fs.realpathSync.native(cwd) : undefined;
}

/** The transcripts that its agent has of it here. */
export function ownTranscripts({ index }: Context, { machine }: Machines, { row }: StoredSession): string[] {
  const folders = machine.roots.filter(({ agent }) => agent).map(({ id }) => id);
  const files = index.archivedSources.ofSession(row, folders).filter((source) => fs.existsSync(source.path));
  return files.map((source) => source.path).filter((file) => !index.syncedSources.metaOf(file).isSubagent);
}

/** How the copy that would be resumed stands to the other machines'. */
export function concernsOfCopies(context: Context, machines: Machines, entry: StoredSession): string[] {
  const copies = context.index.syncedSources.ofSession(entry.row).filter(({ isMain }) => isMain);
  const [own] = entry.carrier === "sync" ? ownTranscripts(context, machines, entry) : [];
  const concerns = copies.map(({ machine, address, isFork }) => {
    if (isFork) return `The session went on differently on ${machine}. That part is not in this copy.`;
    try {
      const isOutdated = machines.carrier?.locate(address, { lists: true }).isOutdated;
      return isOutdated && `This copy is behind: a later one from ${machine} has not fully arrived.`;
    } catch {
      return `This copy may be behind: what ${machine} has of it is not in the sync folder just now.`;
    }
  });
  const behind = `This copy is behind: the session went on further on ${entry.session.machine ?? ""}. To get that, move ${own ?? ""} away and resume again.`;
  return [...new Set([own !== undefined && behind, ...concerns].filter((concern) => typeof concern === "string"))];
}

/** Where another machine's session goes on. Throws a UserError if there is no such folder. */
export function requireFolderHere(context: Context, entry: StoredSession): string {
  const { machine = "", cwd } = entry.session;
  const folder = folderHere(context, entry);
  if (folder !== undefined) return folder;
  throw new UserError(
    cwd === undefined
      ? `This session ran on ${machine}, in a folder that is not recorded. Resume it there, or copy it as context.`
      : `This session ran on ${machine}, in ${cwd}, and no checkout of that project is known here. Open one, or run this in one.`,
  );
}

/** The transcript is this machine's from now on, and still names the other one's folder. */
function rememberTheirRoot({ index }: Context, root: string, checkout: Checkout): void {
  if (!exists(root)) new RememberedCheckouts(index.store).remember([{ ...checkout, root }]);
}

/** Gives the agent here a session of another machine. Throws a UserError if it cannot be done. */
export function restoreSynced(context: Context, machines: Machines, entry: StoredSession): Restored {
  const { id } = entry.session;
  const [own] = ownTranscripts(context, machines, entry);
  if (own !== undefined)
    throw new UserError(`${own} lacks records that its copy has. Move it away, then restore again.`);
  if (!SAFE_ID.test(id))
    throw new UserError("This session's id is not one that an agent gives, so it is not restored.");
  const folder = requireFolderHere(context, entry);
  const files = homecomingOf(context, { ...machines, roots: machines.machine.roots }, entry, folder);
  machines.carrier?.state.noteBrought(id, folder);
  const restored = bringHome(id, files);
  const counterpart = counterpartOf(context, entry);
  if (counterpart) rememberTheirRoot(context, counterpart.theirRoot, counterpart.checkout);
  return restored;
}
