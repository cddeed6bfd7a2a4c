import { pathKey } from "../../model/paths";
import type { Session } from "../../model/session";
import type { Catalog } from "../catalog";
import type { Engine } from "../engine";

/** Outside a repository, only those that started in the folder itself: below one such as home lie other projects. */
export async function projectSessions({ places }: Engine, catalog: Catalog, folders?: string[]): Promise<Session[]> {
  const inRepositories = folders?.filter((folder) => places.describe(folder).gitRoot !== undefined);
  const entries = new Set(await catalog.select({ workspace: inRepositories }));
  for (const folder of folders?.filter((one) => !inRepositories?.includes(one)) ?? []) {
    const { realOf } = await places.viewFrom(folder);
    for (const entry of await catalog.select({ workspace: [folder] })) {
      const { cwd } = entry.session;
      if (cwd !== undefined && pathKey(realOf(cwd)) === pathKey(realOf(folder))) entries.add(entry);
    }
  }
  return [...entries].map((entry) => catalog.session(entry));
}
