import { agentLabel } from "../../model/agent-labels";
import type { Analytics } from "../../model/analytics/analytics";
import {
  type Behind,
  type Breakdown,
  isPartDimension,
  type PartDimension,
  type Slice,
} from "../../model/analytics/insights";
import type { Prices } from "../../model/analytics/prices";
import { modelsNamed } from "../../model/analytics/requests";
import { repriced, slicesOf } from "../../model/analytics/spend";
import { analyticsOf } from "../../model/analytics/tally";
import type { Session, SessionFilter } from "../../model/session";
import type { Selection, SliceId } from "../../store/tallies";
import type { Context } from "../context";
import { partSlices } from "./part-slices";
import { workOf } from "./work-parts";

/** One session by its id, or the requests that a filter chooses. */
export type Of = string | SessionFilter;

/** A name means the same models throughout a scope, whatever the other filters are. */
function modelsOf(
  { catalog }: Context,
  model: string,
  { workspace, cwd, gitRoot, repository }: SessionFilter,
): string[] {
  const groups = catalog.groups({ workspace, cwd, gitRoot, repository }, ["models"]);
  return modelsNamed(model, [...new Set(groups.flatMap(({ newest }) => newest.models ?? []))]);
}

const msOf = (time: string | Date | undefined) => (time === undefined ? undefined : new Date(time).getTime());

/** It loads no list of sessions. */
export function selectionOf(context: Context, of: Of): Selection {
  const { catalog } = context;
  if (typeof of === "string") return { rows: [catalog.require(of).row], requests: {} };
  const { since, until, branch, model } = of;
  const models = model === undefined ? undefined : modelsOf(context, model, of);
  const branches = context.index.tallies.branchesNamed(branch);
  return { rows: catalog.rows(of), requests: { since: msOf(since), until: msOf(until), branches, models } };
}

export function analytics(context: Context, of: Of, prices: Prices): Analytics {
  const sums = context.index.tallies.read(selectionOf(context, of), (tallies) => tallies.sums());
  return analyticsOf({ ...sums, days: repriced(sums.days, prices) });
}

function unlabelledSlices(
  context: Context,
  of: Of,
  prices: Prices,
  by: Exclude<Breakdown, PartDimension>,
  within?: SliceId,
): Slice[] {
  return context.index.tallies.read(selectionOf(context, of), (tallies) =>
    slicesOf(repriced(tallies.figures(by, within), prices), tallies.sessionCounts(by, within), by),
  );
}

function sessionsOf({ catalog }: Context, bySession: readonly Slice[]): Map<string, Session> {
  const entries = catalog.select({ ids: bySession.map(({ key }) => key) });
  return new Map(entries.map(({ session }) => [session.id, session]));
}

export function slices(context: Context, of: Of, prices: Prices, by: Breakdown, limit?: number): Slice[] {
  if (isPartDimension(by))
    return partSlices(workOf(context, selectionOf(context, of), prices).parts, by).slice(0, limit);
  const listed = unlabelledSlices(context, of, prices, by).slice(0, limit);
  if (by === "agent") return listed.map((slice) => ({ ...slice, label: agentLabel(slice.key) }));
  if (by !== "session") return listed;
  const sessions = sessionsOf(context, listed);
  return listed.map((slice) => ({ ...slice, label: sessions.get(slice.key)?.title }));
}

/** The costliest sessions, of one slice if it is given, each with its part of the cost. */
export function costliest(context: Context, of: Of, prices: Prices, limit?: number, within?: SliceId): Behind {
  const all = unlabelledSlices(context, of, prices, "session", within);
  const listed = all.slice(0, limit);
  const sessions = sessionsOf(context, listed);
  return {
    total: all.length,
    sessions: listed.flatMap((slice) => {
      const session = sessions.get(slice.key);
      return session ? { ...slice, session } : [];
    }),
  };
}
