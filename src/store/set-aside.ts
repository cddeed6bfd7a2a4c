// Which of a session's sources count, where it has been recorded more than once.
import { groupBy } from "../model/collections";
import { saysLess } from "../model/events";
import type { Facts } from "../model/facts";
import { type Database, EACH } from "../sqlite/database";
import { IS_FROM_GIT, LOCAL_ORIGIN } from "./source-tables";

export interface HeldSource {
  id: number;
  origin: number;
  originName: string;
  isFromGit: number;
  /** Of one from git: who its origin says wrote it. Absent if nobody knows. */
  author?: string;
  /** It is a shared file, which has less than the transcript, under other identities. */
  isShared: number;
  isInDatabase: number;
  isMain: number;
  hasWork: number;
  isSetAside: number;
  forkSession?: number;
}

export interface Verdict {
  source: HeldSource;
  isSetAside: boolean;
  /** It counts for a session of its own, which this origin's name tells from the first. */
  forkOrigin?: string;
}

/** What one origin holds of a session. */
interface OriginCopy {
  first: HeldSource;
  events: Map<number, Facts>;
}

/** A session that is in a database and in files too counts by the database's fuller record. */
function isInDatabaseToo(file: HeldSource, sources: readonly HeldSource[]): boolean {
  const covers = (other: HeldSource) =>
    other.isInDatabase && other.hasWork && other.origin === file.origin && other.isMain === file.isMain;
  return !file.isInDatabase && sources.some(covers);
}

function copyOf(database: Database, sources: readonly [HeldSource, ...HeldSource[]]): OriginCopy {
  const sql = `SELECT key, kind, unanswered, output FROM events WHERE source IN (${EACH})`;
  const events = new Map<number, Facts>();
  for (const event of database.all<Facts & { key: number }>(sql, JSON.stringify(sources.map(({ id }) => id)))) {
    const known = events.get(event.key);
    if (!known || saysLess(known, event)) events.set(event.key, event);
  }
  return { first: sources[0], events };
}

function holdsAllOf(copy: OriginCopy, other: OriginCopy): boolean {
  return [...other.events].every(([key, event]) => {
    const held = copy.events.get(key);
    return held !== undefined && !saysLess(held, event);
  });
}

/** One person's session can be in git in several ways: in two clones, by two tools, or shared from two machines. */
function isBySamePerson({ first: a }: OriginCopy, { first: b }: OriginCopy): boolean {
  return (
    Boolean(a.isFromGit && b.isFromGit) && (a.author === undefined || b.author === undefined || a.author === b.author)
  );
}

/** `copies` are in order of precedence, which settles a tie. */
function withoutRedundant(copies: readonly OriginCopy[]): OriginCopy[] {
  const replaces = (better: OriginCopy, copy: OriginCopy) => {
    const comesFirst = copies.indexOf(better) < copies.indexOf(copy);
    if (isBySamePerson(better, copy)) {
      const lead = copy.first.isShared - better.first.isShared || better.events.size - copy.events.size;
      return lead > 0 || (lead === 0 && comesFirst);
    }
    // One colleague's copy does not take over another's session by having more.
    const mayHaveMore = !better.first.isFromGit;
    return better !== copy && holdsAllOf(better, copy) && (holdsAllOf(copy, better) ? comesFirst : mayHaveMore);
  };
  return copies.filter((copy) => !copies.some((other) => replaces(other, copy)));
}

/**
 * A session that several origins hold counts once, by its fullest copy. Copies that went on differently are all kept: the
 * first has the session's id, and the others are its forks.
 */
export function chooseSources(database: Database, session: number): Verdict[] {
  const sources = database.all<HeldSource>(
    `SELECT sources.id, origin, origins.name AS originName, ${IS_FROM_GIT} AS isFromGit,
       lower(coalesce(authorEmail, authorName)) AS author, meta ->> 'sharedLevel' IS NOT NULL AS isShared, part <> '' AS isInDatabase, isMain, hasWork,
       isSetAside, forkSession
     FROM sources CROSS JOIN origins ON origins.id = origin WHERE heldSession = ?
     ORDER BY isFromGit, isColleagues, isShared, author IS NULL, origin <> ?, origins.name, origin`,
    session,
    LOCAL_ORIGIN,
  );
  // What comes through git is masked, and anyone can write it, so it never counts beside the user's own record.
  const hasOwn = sources.some(({ isFromGit, isMain }) => !isFromGit && isMain);
  const candidates = new Set(sources.filter((one) => !(hasOwn && one.isFromGit) && !isInDatabaseToo(one, sources)));
  const byOrigin = groupBy(candidates, ({ origin }) => origin);
  if (byOrigin.size <= 1) return sources.map((source) => ({ source, isSetAside: !candidates.has(source) }));

  // A copy that has only subagents' files is no session, so it must not be the one that gets the id.
  const hasMain = (held: readonly HeldSource[]) => Number(held.some(({ isMain }) => isMain));
  const copies = [...byOrigin.values()].sort((a, b) => hasMain(b) - hasMain(a)).map((held) => copyOf(database, held));
  const kept = withoutRedundant(copies).map(({ first }) => first.origin);
  return sources.map((source) => {
    const isSetAside = !candidates.has(source) || !kept.includes(source.origin);
    const isFork = !isSetAside && source.origin !== kept[0];
    return { source, isSetAside, forkOrigin: isFork ? source.originName : undefined };
  });
}
