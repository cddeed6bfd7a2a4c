// Whether a clone's refs hold sessions, and whether those have changed. Every question asks, so no git is started.
import os from "node:os";
import { entriesOf, exists, readText, statOf } from "./disk";

/** As patterns for `git for-each-ref`. */
export const SESSION_REFS = ["refs/backstory", "refs/entire", "refs/heads/entire", "refs/remotes/**/entire/**"];

const PACKED_SESSION_REF = / refs\/(?:backstory|entire|heads\/entire|remotes\/.+\/entire)\//;

function withFoldersBelow(folder: string): string[] {
  if (!exists(folder)) return [];
  const inside = entriesOf(folder).filter((entry) => entry.isDirectory());
  return [folder, ...inside.flatMap(({ name }) => withFoldersBelow(`${folder}/${name}`))];
}

/** The folders in which such a ref would be a file. Git writes a ref by renaming, which changes its folder's time. */
function looseFolders(commonDir: string): string[] {
  const remotes = entriesOf(`${commonDir}/refs/remotes`).map(({ name }) => `remotes/${name}/entire`);
  const tops = ["backstory", "entire", "heads/entire", ...remotes];
  return tops.flatMap((top) => withFoldersBelow(`${commonDir}/refs/${top}`));
}

/** A partial clone has one for each fetch, also for one that brought only files which it lacked. */
export const promisorPacksOf = (commonDir: string): string[] =>
  entriesOf(`${commonDir}/objects/pack`).flatMap(({ name }) => (name.endsWith(".promisor") ? name : []));

/** The settings are part of it, since the user's address says which sessions are their own. */
export function sessionRefsStamp(commonDir: string): string {
  const files = ["packed-refs", "reftable/tables.list", "config", "shallow"].map((name) => `${commonDir}/${name}`);
  const settings = [".gitconfig", ".config/git/config"].map((name) => `${os.homedir()}/${name}`);
  const stats = [...files, ...settings, ...looseFolders(commonDir)].map(statOf);
  const stamps = stats.map((one) => one && [one.ino, one.size, one.mtimeMs].join(":"));
  return [...stamps, promisorPacksOf(commonDir).length].join();
}

export function mayHaveSessionRefs(commonDir: string): boolean {
  if (exists(`${commonDir}/reftable`) || looseFolders(commonDir).length > 0) return true;
  return PACKED_SESSION_REF.test(readText(`${commonDir}/packed-refs`) ?? "");
}
