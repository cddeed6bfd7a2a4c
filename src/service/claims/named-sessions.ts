// Joins the sessions that notes and trailers name to those that were read, and leaves out those that were forgotten.
import type { Checkout } from "../../model/checkouts";
import type { NamedSession } from "../../model/claims";
import { present } from "../../model/text";
import type { Session } from "../../model/session";
import type { Context } from "../context";
import { isHashedKey, keysOf, type Note } from "./note-format";
import type { Notes } from "./notes";
import { trailersOf } from "./trailers";

/** The repository's latest sessions, whose ids are hashed for a key that no note explains. */
const MOST_HASHED = 2000;

/** Those of the ids that can be opened. A part of an id is not enough. */
export const sessionsWithIds = ({ catalog }: Context, ids: string[]): Session[] =>
  ids.length > 0 ? catalog.select({ ids }).map(({ session }) => session) : [];

/** Undefined if it was forgotten. */
function joined(context: Context, named: NamedSession, possibleId?: string): NamedSession | undefined {
  const id = named.sessionId ?? possibleId;
  if (id === undefined) return named;
  if (context.index.exclusions.isForgotten(id)) return undefined;
  const [session] = sessionsWithIds(context, [id]);
  return session ? { ...named, sessionId: id, agent: session.agent } : named;
}

function knownByKey({ git, catalog }: Context, { root }: Checkout): Promise<Map<string, NamedSession>> {
  return git.once(`sessions by key ${root}`, () => {
    const sessions = catalog.select({ workspace: [root], limit: MOST_HASHED }).map(({ session }) => session);
    const entries = sessions.flatMap((session) =>
      keysOf(session).map((key): [string, NamedSession] => [key, { sessionId: session.id, agent: session.agent }]),
    );
    return Promise.resolve(new Map(entries));
  });
}

/** Gives the session of a note's key, which has no fields if nothing tells which it is. `used` are all that will be asked. */
export async function sessionsOfKeys(
  context: Context,
  checkout: Checkout,
  notes: Notes,
  used: readonly { note: Note; key: string }[],
): Promise<(note: Note, key: string) => NamedSession | undefined> {
  const unrecorded = used.filter(({ note, key }) => !note.sessions.has(key)).map(({ key }) => key);
  const sought = [...new Set(unrecorded)].filter(isHashedKey);
  const elsewhere = await context.git.optional(notes.sessionsOf(sought));
  const known = sought.some((key) => !elsewhere?.get(key)) ? await knownByKey(context, checkout) : undefined;
  return (note, key) => {
    const named = note.sessions.get(key) ?? (isHashedKey(key) && (elsewhere?.get(key) ?? known?.get(key) ?? {}));
    return named ? joined(context, named) : undefined;
  };
}

/** By commit, the sessions that its trailers name, each once. */
export async function sessionsOfCommits(
  context: Context,
  checkout: Checkout,
  commits: readonly string[],
): Promise<Map<string, NamedSession[]>> {
  const trailers = await trailersOf(context.git, checkout.root, commits);
  const checkpoints = [...trailers.values()].flat().flatMap(({ checkpoint }) => checkpoint ?? []);
  // Entire's readers are loaded only where there are checkpoints.
  const entire = checkpoints.length > 0 ? await import("../origins/entire/sessions-of-checkpoints") : undefined;
  const held = await entire?.sessionsOfCheckpoints(context, checkout, checkpoints);
  return new Map(
    [...trailers].map(([commit, own]) => {
      const named = own.flatMap(({ checkpoint = "", possibleId, ...trailer }) => {
        const ids = held?.get(checkpoint) ?? [];
        const each =
          ids.length > 0 ? ids.map((sessionId) => present<NamedSession>({ sessionId, ...trailer })) : [trailer];
        return each.flatMap((one) => joined(context, one, possibleId) ?? []);
      });
      return [commit, [...new Map(named.map((one) => [one.sessionId ?? one.trailer, one])).values()]];
    }),
  );
}
