// A change set with what a reviewer asks next: who committed it, what was checked, and what it was for.
import type { ChangeDescription, ChangeSet, ReviewedChanges } from "../../model/change-set";
import { commitTime } from "../../repository/revisions";
import type { Context } from "../context";
import { changeSet } from "../questions/change-sets";
import { withWarnings } from "../questions/file-versions";
import type { Masking } from "../questions/masking";
import { asksOf } from "./change-asks";
import { checksOf } from "./change-checks";
import { editsOf } from "./change-edits";
import { commitsMadeFor } from "./committers";

async function review(context: Context, set: ChangeSet) {
  const { git, index, catalog } = context;
  const edits = editsOf(context, set.files);
  const editBranches = index.branchesAt(edits.map(({ event }) => event));
  const commits = await commitsMadeFor(context, set, new Set(editBranches.values()));
  const needsBaseTime = set.head === undefined && set.files.length > 0 && !edits.some(({ time }) => time);
  const baseTime = (needsBaseTime && set.base && (await git.optional(commitTime(git, set.root, set.base)))) || 0;
  const checks = checksOf(context, { ...set, commits, edits, editBranches, baseTime });
  const named = [...set.files.flatMap(({ shares }) => shares), ...commits, ...checks];
  const sessions = [...new Set(named.flatMap(({ sessionId }) => sessionId ?? []))].map(
    (id) => catalog.require(id).session,
  );
  return { edits, reviewed: withWarnings<ReviewedChanges>(context, { ...set, commits, checks, sessions }) };
}

export const reviewedChanges = async (context: Context, folder: string, revision?: string): Promise<ReviewedChanges> =>
  (await review(context, await changeSet(context, folder, revision))).reviewed;

/** It is meant to be posted, so what it quotes of a session is masked as that session's export would be. */
export async function changeDescription(context: Context, masking: Masking, folder: string, revision?: string) {
  const { edits, reviewed } = await review(context, await changeSet(context, folder, revision));
  const mask = async <T>(sessionId: string, value: T) => (await masking.of(context.catalog.require(sessionId)))(value);
  const [asks, checks, sessions] = await Promise.all([
    Promise.all(asksOf(context, edits).map(async (ask) => ({ ...ask, text: await mask(ask.sessionId, ask.text) }))),
    Promise.all(reviewed.checks.map(async (one) => ({ ...one, command: await mask(one.sessionId, one.command) }))),
    Promise.all(reviewed.sessions.map(async (one) => ({ ...one, title: await mask(one.id, one.title) }))),
  ]);
  return { ...reviewed, asks, checks, sessions } satisfies ChangeDescription;
}
