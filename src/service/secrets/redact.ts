// Takes secrets out of the store for good.
import { UserError } from "../../model/errors";
import type { Redacted } from "../../model/secrets";
import type { SessionFilter } from "../../model/session";
import { oneLine } from "../../model/text";
import { purgeRedacted } from "../archive/redact-store";
import type { Context } from "../context";
import type { Engine } from "../engine";
import { needlesOf } from "./needles";
import { rehearse } from "./rehearsal";
import { described, type Finding, placesIn, scan } from "./scan";

function chosenOf(findings: ReadonlyMap<string, Finding>, ids: readonly string[]): Map<string, Finding> {
  return new Map(
    ids.map((id) => {
      const [match, other] = [...findings].filter(([whole]) => whole.startsWith(id.toLowerCase()));
      if (match && !other) return match;
      const problem = match
        ? "begins the ids of several secrets"
        : "is not the id of a secret here. It may be redacted already";
      throw new UserError(`"${oneLine(id, 40)}" ${problem}.`, { inTerminal: '"backstory secrets --all" lists them.' });
    }),
  );
}

/** Those with these ids, or all. Throws a UserError for an unknown id. */
async function choose(context: Context, filter: SessionFilter, ids?: readonly string[]) {
  const found = await scan(context, filter);
  return { found, chosen: ids ? chosenOf(found.findings, ids) : found.findings };
}

export async function previewRedaction(context: Context, filter: SessionFilter, ids?: readonly string[]) {
  const { found, chosen } = await choose(context, filter, ids);
  return described({ ...found, findings: chosen }, found.findings);
}

const secretsOf = (findings: ReadonlyMap<string, Finding>) => [...findings.values()].flatMap(({ secrets }) => secrets);
const holdersOf = (findings: ReadonlyMap<string, Finding>) => [
  ...new Set([...findings.values()].flatMap(({ places }) => places.map(({ entry }) => entry))),
];

/** The chosen secrets that can be taken without damage to a session. Throws a UserError if none of them can. */
async function plan(context: Context, filter: SessionFilter, ids?: readonly string[]) {
  const { found, chosen } = await choose(context, filter, ids);
  const needles = needlesOf(context, secretsOf(chosen), holdersOf(chosen));
  const damaged = await rehearse(context, needles);
  const findings = new Map<string, Finding>();
  const refusals: string[] = [];
  for (const [id, finding] of chosen) {
    const [session] = finding.secrets.flatMap(({ value }) => damaged.get(value) ?? []);
    if (session === undefined) findings.set(id, finding);
    else
      refusals.push(
        `Secret ${id} was not redacted: session ${session} needs the same text as its folder, its id or a word of its format. Rotate it, or forget the sessions that hold it.`,
      );
  }
  if (refusals.length > 0 && findings.size === 0) throw new UserError(refusals.join(" "));
  return {
    secrets: secretsOf(findings),
    holders: holdersOf(findings),
    needles: [...needles].flatMap(([value, own]) => (damaged.has(value) ? [] : own)),
    shown: described({ ...found, findings, warnings: [...refusals, ...found.warnings] }, found.findings),
  };
}

export async function redact(engine: Engine, filter: SessionFilter, ids?: readonly string[]): Promise<Redacted> {
  const { index, indexer } = engine;
  const options = { about: "everything", isLong: true } as const;
  const { secrets, needles, shown, originals } = await engine.answer(async (context) => {
    const { holders, ...planned } = await plan(context, filter, ids);
    const sources = holders.flatMap(({ row }) => index.archivedSources.ofSession(row, indexer.folderIds.all));
    return { ...planned, originals: sources.flatMap(({ path, isCopy }) => (isCopy ? [] : path)) };
  }, options);

  // With nothing new to take, it still clears what an older release has put back since.
  const purged = await purgeRedacted(engine, () => {
    index.redactions.setUnfinished();
    index.redactions.add(needles);
  });

  const left = await engine.answer((context) => {
    const entries = context.catalog.select({ ids: shown.sessions.map(({ id }) => id) });
    return entries.filter((entry) => placesIn(context, entry, secrets).size > 0).map(({ session }) => session.id);
  }, options);
  if (left.length > 0) {
    throw new UserError(
      `A secret stands in ${left.join(", ")} in a form that could not be redacted. Forget the session to remove it, and rotate the secret.`,
    );
  }
  return {
    places: shown.places,
    originals: [...new Set([...originals, ...(purged?.originals ?? [])])].sort(),
    warnings: [...shown.warnings, ...(purged?.warnings ?? [])],
  };
}
