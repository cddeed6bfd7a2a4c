// The chosen requests in parts, one for each session and branch. Repositories, authors and pull requests are sums of parts.
import { entryOf, groupBy, sumOf } from "../../model/collections";
import type { Slice } from "../../model/analytics/insights";
import type { Prices } from "../../model/analytics/prices";
import { type KnownRequest, RequestOwners } from "../../model/analytics/request-owners";
import { type KeyedFigures, repriced, type SessionCounts, sliceOf } from "../../model/analytics/spend";
import { slashed } from "../../model/paths";
import type { Session } from "../../model/session";
import { projectOf } from "../../model/session-groups";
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

/** "owner/name" in the first spelling that is met. Without a remote, the main checkout stands for its worktrees. */
function projectNamer({ places, catalog }: Context): (session: Session) => string {
  const spellings = new Map<string, string>();
  const folderOf = (session: Session) => {
    const folder = projectOf(session);
    const origin = catalog.find(session.id)?.origin;
    const checkout =
      folder === undefined || origin === undefined ? undefined : places.recordedCheckoutOf(folder, origin);
    return slashed(checkout?.commonDir ?? folder ?? "").replace(/\/\.git$/, "");
  };
  const folders = new Map<Session, string>();
  return (session) => {
    const { repository } = session;
    if (repository === undefined) return entryOf(folders, session, () => folderOf(session));
    return entryOf(spellings, repository.toLowerCase(), () => repository);
  };
}

export function workOf(context: Context, selection: Selection, prices: Prices): Work {
  const { index, catalog } = context;
  const { figures, counts } = index.tallies.read(selection, (tallies) => ({
    figures: repriced(tallies.figures("part"), prices),
    counts: tallies.sessionCounts("part"),
  }));
  catalog.load(selection.rows);
  const naming = catalog.select({ rows: index.sessionsSharingRequests(selection.rows) });
  const nameOf = projectNamer(context);
  const owners = new RequestOwners(
    naming.map(({ session }) => session),
    nameOf,
  );
  const parts = [...groupBy(figures, ({ key }) => key)].flatMap(([key, own]): WorkPart | [] => {
    const [row, branch] = JSON.parse(key) as [number, string];
    const entry = catalog.at(row);
    if (!entry) return [];
    const [project, pullRequest] = [nameOf(entry.session), owners.of(entry.session, branch)];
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
