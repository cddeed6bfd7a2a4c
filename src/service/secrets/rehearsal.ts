// Tries a redaction before it is made. It overwrites bytes wherever they stand, for good, and a password may well be
// the name of the project's folder, a session's id, or a word of a transcript's format such as "tool_use".
import { setImmediate } from "node:timers/promises";
import type { Step } from "../../agents/reading/read-source";
import { hasAnId, isRandom } from "../../report/secrets/values";
import { redactorOf } from "../../store/redactions";
import type { Needle, Redactor } from "../../store/redactor";
import type { Context } from "../context";
import { type WholeSource, wholeSourcesOf } from "./whole-sources";

const TELLING_FIELDS = new Set(["kind", "toolKind", "outcome", "timestamp"]);

/** What a redaction must leave as it is: whose session it is, its events and which fields they have, and its tokens. */
function outlineOf({ meta, stats, recorded }: Step): string {
  const events = recorded.map(({ event }) =>
    JSON.stringify(event, (field, value: unknown) => {
      // The names in a tool's input are texts too, and a command's accesses follow from its text.
      const isFree = field === "input" || (field === "accesses" && event.kind === "tool" && event.toolKind === "shell");
      if (isFree) return undefined;
      const tells = TELLING_FIELDS.has(field) || (event.kind === "usage" && typeof value === "number");
      return tells || typeof value === "object" ? value : typeof value;
    }),
  );
  return JSON.stringify([meta.sessionId, meta.cwd, meta.gitRoot, stats.skippedLines, events]);
}

function isDamagedBy(read: WholeSource, redactor: Redactor): boolean {
  let changes = 0;
  const apply = (bytes: Buffer) => redactor.apply(bytes) && ++changes > 0;
  try {
    const after = outlineOf(read({ id: redactor.id, reach: redactor.reach, apply }));
    return changes > 0 && after !== outlineOf(read());
  } catch {
    // A file that cannot be read anyway has nothing to lose.
    return changes > 0;
  }
}

/** One of the user's own sessions that a redaction would damage, where only its fingerprints are known. */
export async function firstDamagedBy(context: Context, redactor: Redactor): Promise<string | undefined> {
  for (const entry of context.catalog.select({}).filter(({ carrier }) => carrier !== "clone")) {
    await setImmediate();
    if (wholeSourcesOf(context, entry).some((read) => isDamagedBy(read, redactor))) return entry.session.id;
  }
  return undefined;
}

/** Takes each secret's needles by its value. Gives, by value, a session that redacting that secret would damage. */
export async function rehearse(
  context: Context,
  needles: ReadonlyMap<string, readonly Needle[]>,
): Promise<Map<string, string>> {
  const ids = context.index.archivedSources.sessionIds().filter((id) => needles.has(id));
  const damaged = new Map(ids.map((id) => [id, id]));
  // A random key is nowhere by chance, so most redactions need not read every transcript.
  const suspects = new Map([...needles].filter(([value]) => !isRandom(value) || hasAnId(value)));
  const together = redactorOf([...suspects.values()].flat());
  for (const entry of context.catalog.select({})) {
    if (suspects.size === 0) break;
    await setImmediate(undefined, { signal: context.signal });
    for (const read of wholeSourcesOf(context, entry).filter((one) => isDamagedBy(one, together))) {
      for (const [value, own] of suspects) {
        if (!isDamagedBy(read, redactorOf(own))) continue;
        damaged.set(value, entry.session.id);
        suspects.delete(value);
      }
    }
  }
  return damaged;
}
