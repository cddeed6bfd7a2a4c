// Takes secrets out of the store for good.
import { UserError } from "../../model/errors";
import type { Redacted } from "../../model/secrets";
import type { SessionFilter } from "../../model/session";
import { oneLine } from "../../model/text";
import { purgeRedacted } from "../archive/redact-store";
import type { Context } from "../context";
import type { Engine } from "../engine";
import { needlesOf } from "./needles";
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

/** The secrets that a redaction would take: those with these ids, or all. Throws a UserError for an unknown id. */
async function plan(context: Context, filter: SessionFilter, ids?: readonly string[]) {
  const found = await scan(context, filter);
  const findings = ids ? chosenOf(found.findings, ids) : found.findings;
  return { findings: [...findings.values()], shown: described({ ...found, findings }, found.findings) };
}

export const previewRedaction = async (context: Context, filter: SessionFilter, ids?: readonly string[]) =>
  (await plan(context, filter, ids)).shown;

export async function redact(engine: Engine, filter: SessionFilter, ids?: readonly string[]): Promise<Redacted> {
  const { index, indexer } = engine;
  const options = { about: "everything", isLong: true } as const;
  const { secrets, needles, shown, originals } = await engine.answer(async (context) => {
    const { findings, shown } = await plan(context, filter, ids);
    const secrets = findings.flatMap((finding) => finding.secrets);
    const holders = [...new Set(findings.flatMap(({ places }) => places.map(({ entry }) => entry)))];
    const sources = holders.flatMap(({ row }) => index.archivedSources.ofSession(row, indexer.folderIds.all));
    const originals = sources.flatMap(({ path, isCopy }) => (isCopy ? [] : path));
    return { secrets, needles: needlesOf(context, secrets, holders), shown, originals };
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
    originals: [...new Set([...originals, ...purged.originals])].sort(),
    warnings: [...shown.warnings, ...purged.warnings],
  };
}
