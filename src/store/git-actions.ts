// What sessions did with git.
import { parseIndexed } from "../model/errors";
import { pageUrl } from "../model/forges";
import type { GitAction, GitCall } from "../model/git-actions";
import { eventIdOf } from "../model/indexed";
import type { PullRequest, Session, SessionCommit } from "../model/session";
import { present } from "../model/text";
import { type Database, EACH } from "../sqlite/database";
import { IS_OWN, OF_SESSION } from "./conditions";

export const GIT_TABLES = `
  CREATE TABLE gitActions (event INTEGER PRIMARY KEY, source INTEGER NOT NULL, actions TEXT NOT NULL);
  CREATE INDEX gitActionsBySource ON gitActions (source);
  -- Derived from a session's own events and records. A commit's id is as short as git printed it.
  CREATE TABLE sessionCommits (
    session INTEGER, position INTEGER, id TEXT NOT NULL, subject TEXT NOT NULL, branch TEXT, isAmend INTEGER, folder TEXT,
    eventId TEXT NOT NULL, PRIMARY KEY (session, position)) WITHOUT ROWID;
  CREATE TABLE sessionPullRequests (
    session INTEGER, position INTEGER, number INTEGER NOT NULL, url TEXT, title TEXT, isDraft INTEGER, isOpenedHere INTEGER,
    branch TEXT, PRIMARY KEY (session, position)) WITHOUT ROWID;
  CREATE INDEX pullRequestsByNumber ON sessionPullRequests (number);`;

/** A session's own, in time order. */
export function gitCallsOf(database: Database, session: number): (GitCall & { event: number; time?: number })[] {
  const sql = `SELECT event, key, time, actions FROM gitActions CROSS JOIN events ON events.id = event
    WHERE gitActions.${OF_SESSION} AND ${IS_OWN} ORDER BY time, event`;
  return database
    .all<{ event: number; key: number; time?: number; actions: string }>(sql, session)
    .map(({ event, key, time, actions }) => ({
      event,
      time,
      eventId: eventIdOf(key),
      actions: parseIndexed(actions) as GitAction[],
    }));
}

/** The rows of the sessions that made a commit with one of these subjects. */
export const sessionsThatCommitted = (database: Database, subjects: readonly string[]): number[] =>
  database.list(
    `SELECT json_group_array(DISTINCT session) FROM sessionCommits WHERE subject IN (${EACH})`,
    JSON.stringify(subjects),
  );

/** The numbers of the pull requests whose branch is known, in any repository. */
export const requestsWithBranch = (database: Database): Set<number> =>
  new Set(database.list<number>("SELECT json_group_array(number) FROM sessionPullRequests WHERE branch IS NOT NULL"));

/** The rows of the sessions that name a pull request which one of these names, or on whose branch one of these worked. */
export const sessionsSharingRequests = (database: Database, sessions: readonly number[]): number[] =>
  database.list(
    `WITH chosen AS (SELECT value FROM json_each(?))
     SELECT json_group_array(DISTINCT session) FROM sessionPullRequests WHERE number IN (
       SELECT number FROM sessionPullRequests
       WHERE session IN chosen OR branch IN (SELECT name FROM sessionBranches WHERE session IN chosen))`,
    JSON.stringify(sessions),
  );

export function clearGitResults(database: Database, session: number): void {
  database.run("DELETE FROM sessionCommits WHERE session = ?", session);
  database.run("DELETE FROM sessionPullRequests WHERE session = ?", session);
}

const bit = (flag: boolean | undefined) => (flag === undefined ? undefined : Number(flag));

export function writeGitResults(database: Database, row: number, { commits = [], pullRequests = [] }: Session): void {
  for (const [at, { id, subject, branch, isAmend, folder, eventId }] of commits.entries()) {
    const sql = "INSERT INTO sessionCommits VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    database.run(sql, row, at, id, subject, branch, bit(isAmend), folder, eventId);
  }
  for (const [at, { number, url, title, isDraft, isOpenedHere, branch }] of pullRequests.entries()) {
    const sql = "INSERT INTO sessionPullRequests VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    database.run(sql, row, at, number, url, title, bit(isDraft), bit(isOpenedHere), branch);
  }
}

const flag = (name: string) => `'${name}', json(CASE ${name} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END)`;
const listOf = (table: string, fields: string) =>
  `(SELECT json_group_array(json_object(${fields})) FROM ${table} made WHERE session = sessions.id HAVING count(*) > 0)`;

/** Columns for a query of `sessions`, for `parseCommits` and `parsePullRequests`. The tables' keys give the order. */
export const GIT_RESULT_COLUMNS = `
  ${listOf("sessionCommits", `'id', made.id, 'subject', subject, 'branch', made.branch, ${flag("isAmend")}, 'folder', made.folder, 'eventId', eventId`)} AS commits,
  ${listOf("sessionPullRequests", `'number', number, 'url', url, 'title', made.title, ${flag("isDraft")}, ${flag("isOpenedHere")}, 'branch', made.branch`)} AS pullRequests`;

function parseList(column: string | undefined): unknown[] | undefined {
  if (column === undefined) return undefined;
  const withoutNulls = (item: object) => Object.fromEntries(Object.entries(item).filter(([, value]) => value !== null));
  return (parseIndexed(column) as object[]).map(withoutNulls);
}

/** `remote` is the `remoteKey` of the session's repository. A commit that was made in another folder may be another's. */
export const parseCommits = (column: string | undefined, remote: string | undefined) =>
  (parseList(column) as SessionCommit[] | undefined)?.map((commit) =>
    present<SessionCommit>({ ...commit, url: commit.folder ? undefined : pageUrl(remote, "commit", commit.id) }),
  );
export const parsePullRequests = (column: string | undefined) => parseList(column) as PullRequest[] | undefined;
