import { leadAtCommits } from "../../blame/clocks";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";

/** How far a session's clock is ahead of git's, by those of its commits that `find` knows. Undefined if it knows none. */
export function leadOfSession(
  { index }: Context,
  { session, row }: StoredSession,
  find: (idPrefix: string) => { time: number } | undefined,
): number | undefined {
  const made = (session.commits ?? []).flatMap(({ id, eventId }) => {
    const commit = find(id);
    return commit ? { eventId, time: commit.time } : [];
  });
  const calls = new Map(made.length > 0 ? index.gitCalls(row).map(({ eventId, time }) => [eventId, time]) : []);
  return leadAtCommits(
    made.flatMap(({ eventId, time }) => {
      const calledAt = calls.get(eventId);
      return calledAt === undefined ? [] : { calledAt, time };
    }),
  );
}
