import { pathKey } from "../../model/paths";
import type { Session } from "../../model/session";
import type { Context } from "../context";

/** Outside a repository, only those that started in the folder itself: below one such as home lie other projects. */
export function projectSessions({ places, catalog }: Context, folders?: string[]): Session[] {
  const inRepositories = folders?.filter((folder) => places.checkoutOf(folder));
  const entries = new Set(catalog.select({ workspace: inRepositories }));
  for (const folder of folders?.filter((one) => !inRepositories?.includes(one)) ?? []) {
    for (const entry of catalog.select({ workspace: [folder] })) {
      const { cwd } = entry.session;
      if (cwd !== undefined && pathKey(places.realOf(cwd)) === pathKey(places.realOf(folder))) entries.add(entry);
    }
  }
  return [...entries].map(({ session }) => session);
}
