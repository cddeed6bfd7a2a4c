// Each checkpoint has a session from its start, so one copy counts for each person: the longest. Copies are never
// joined, since they may be masked differently.
import { entryOf, groupBy, sumOf } from "../../../model/collections";
import type { Author } from "../../../model/session";
import type { Blob } from "../../../repository/blobs";
import type { StoredSession } from "./contents";

export interface Copy extends StoredSession {
  /** Absent if nobody is known to have added it. */
  author?: Author;
}

export const personKey = (author: Author | undefined): string => (author?.email ?? author?.name ?? "").toLowerCase();

export function longest<T>(items: readonly T[], chunksOf: (item: T) => Blob[] | undefined): T | undefined {
  const sizeOf = (item: T) => sumOf(chunksOf(item) ?? [], ({ size }) => size);
  const best = items.reduce<T | undefined>((a, b) => (a === undefined || sizeOf(b) > sizeOf(a) ? b : a), undefined);
  return best !== undefined && sizeOf(best) > 0 ? best : undefined;
}

/** One session's copies, by whose they are. */
export function byPerson(copies: readonly Copy[], isUser: (author: Author) => boolean) {
  // A colleague's address can change in mid-session. The user's name is no proof of being the user.
  const named = new Map<string, Author>();
  const personOf = (author: Author) =>
    isUser(author) || !author.name ? author : entryOf(named, author.name, () => author);
  const signed = copies.flatMap((copy) => (copy.author ? { author: personOf(copy.author), copy } : []));
  const people: { author?: Author; copies: Copy[] }[] = [
    ...groupBy(signed, ({ author }) => personKey(author)).values(),
  ].map((own) => ({ author: own[0].author, copies: own.map(({ copy }) => copy) }));
  const unsigned = copies.filter(({ author }) => !author);
  if (unsigned.length === 0) return people;

  const [only, another] = people;
  const users = people.find(({ author }) => author && isUser(author));
  // What nobody signed counts as a colleague's, so it must not pass for the user's, or take the place of theirs.
  if (users?.copies.some(({ full, compact }) => full ?? compact)) return people;
  if (only && !another && !users) return [{ author: only.author, copies: [...copies] }];
  return [...people, { copies: unsigned }];
}
