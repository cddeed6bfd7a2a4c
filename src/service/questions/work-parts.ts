// The chosen requests in parts, one for each session and branch. Repositories, authors and pull requests are sums of parts.
import { entryOf, groupBy, sumOf } from "../../model/collections";
import type { Slice } from "../../model/analytics/insights";
import type { Prices } from "../../model/analytics/prices";
import { type KnownRequest, RequestOwners } from "../../model/analytics/request-owners";
import { type KeyedFigures, repriced, type SessionCounts, sliceOf } from "../../model/analytics/spend";
import { isAbsolutePath, slashed } from "../../model/paths";
import type { Session } from "../../model/session";
import type { StoredSession } from "../../store/sessions";
import type { Selection } from "../../store/tallies";
import type { Context } from "../context";

export interface WorkPart {
  entry: StoredSession;
  /** "" if it is not recorded; so is `project`. */
  branch: string;
  project: string;
  pullRequest?: KnownRequest;
  figures: KeyedFigures[];
  counts?: SessionCounts;
}

export interface Work {
  parts: WorkPart[];
  /** The sessions that told of the pull requests. The filter need not keep them. */
  naming: StoredSession[];
}

function projectNameOf({ places }: Context, { session, origin, carrier }: StoredSession): string {
  const { repository, gitRoot, cwd } = session;
  const folder = gitRoot ?? cwd;
  if (repository !== undefined && carrier !== "clone") return repository;
  const checkout = folder === undefined ? undefined : places.recordedCheckoutOf(folder, origin);
  // What came through a clone is of that repository, whatever it was called at the time.
  const named = carrier === "clone" ? checkout?.remote?.replace(/^[^/]*\//, "") : undefined;
  // Without a remote, the main checkout stands for its worktrees.
  return named ?? repository ?? slashed(checkout?.commonDir ?? folder ?? "").replace(/\/\.git$/, "");
}

/** "owner/name", in the first spelling that is met, else a folder. */
function projectNamer(context: Context, entries: readonly StoredSession[]): (session: Session) => string {
  const spellings = new Map<string, string>();
  const spelt = (name: string) => (isAbsolutePath(name) ? name : entryOf(spellings, name.toLowerCase(), () => name));
  const names = new Map(entries.map((entry) => [entry.session, spelt(projectNameOf(context, entry))]));
  return (session) => names.get(session) ?? "";
}

export function workOf(context: Context, selection: Selection, prices: Prices): Work {
  const { index, catalog } = context;
  const { figures, counts } = index.tallies.read(selection, (tallies) => ({
    figures: repriced(tallies.figures("part"), prices),
    counts: tallies.sessionCounts("part"),
  }));
  const chosen = catalog.select({ rows: selection.rows });
  const naming = catalog.select({ rows: index.sessionsSharingRequests(selection.rows) });
  const nameOf = projectNamer(context, [...chosen, ...naming]);
  const owners = new RequestOwners(
    naming.map(({ session }) => session),
    nameOf,
  );
  const parts = [...groupBy(figures, ({ key }) => key)].flatMap(([key, own]): WorkPart | [] => {
    const [row, branch] = JSON.parse(key) as [number, string];
    const entry = catalog.at(row);
    if (!entry) return [];
    const project = nameOf(entry.session);
    const pullRequest = owners.of(entry.session, branch);
    return { entry, branch, project, pullRequest, figures: own, counts: counts.get(key) };
  });
  return { parts, naming };
}

/** A session counts once, however many of its parts are among them. */
export function sumOfParts(key: string, parts: readonly WorkPart[]): Slice {
  const sessions = [...new Map(parts.map(({ entry, counts }) => [entry.row, counts])).values()];
  return sliceOf(
    key,
    parts.flatMap(({ figures }) => figures),
    {
      sessions: sessions.length,
      withoutTokens: sumOf(sessions, (counts) => counts?.withoutTokens ?? 0),
      withPartialTokens: sumOf(sessions, (counts) => counts?.withPartialTokens ?? 0),
    },
  );
}
