// Renews a session's row, and the folders that it counts for, from its sources and events.
import { parseIndexed } from "../model/errors";
import { addTokens, type Facts } from "../model/facts";
import { Ownership } from "../model/ownership";
import { arePartial, type TokenEvidence } from "../model/partial-tokens";
import { pathKey } from "../model/paths";
import { remoteKey } from "../model/remotes";
import { wordLine } from "../model/search/words";
import type { Session, Tokens } from "../model/session";
import { branchesWorkedOn } from "../model/session-groups";
import { type Activity, describeSession, mergeMeta, OPENING_PROMPTS, type SourceMeta } from "../model/source";
import type { Database, Value } from "../sqlite/database";
import { IS_OWN, IS_SAID, OF_SESSION } from "./conditions";
import { folderRow, noteEvidence } from "./folders";
import { clearGitResults, gitCallsOf, writeGitResults } from "./git-actions";

interface SourceRow {
  name: string;
  agent: string;
  origin: number;
  isMain: number;
  fileTime: string;
  meta: string;
}

type Sums = Tokens &
  Omit<TokenEvidence, "tokens"> & {
    ownership: Ownership;
    prompts: number;
    calls: number;
    spoken: number;
    start?: number;
  };

function openingOf(database: Database, session: number, ownership: Ownership): Facts[] {
  const select = (where: string, most: number) =>
    `SELECT * FROM (SELECT id, kind, time, name, excerpt, approves FROM events
     WHERE ${OF_SESSION} AND ownership = ? AND ${where} ORDER BY id LIMIT ${String(most)})`;
  const prompts = select(IS_SAID, OPENING_PROMPTS);
  const sql = `${prompts} UNION ALL ${select("kind = 'tool' AND subagent IS NULL", 1)} ORDER BY time, id`;
  return database.all<Facts>(sql, session, ownership, session, ownership);
}

function branchesOf(database: Database, session: number): string[] {
  const sql = `SELECT branches.name FROM events CROSS JOIN branches ON branches.id = branch
    WHERE ${OF_SESSION} AND ${IS_OWN} GROUP BY branch ORDER BY min(time), min(events.id)`;
  return database.all<{ name: string }>(sql, session).map(({ name }) => name);
}

/** Undefined for a session with no prompt and no call, which is not listed. */
function activityOf(database: Database, session: number): (Activity & { spoken: number }) | undefined {
  // Summed as floats: the driver throws on a whole number past 2^53.
  const groups = database.all<Sums>(
    `SELECT ownership, count(*) FILTER (WHERE kind = 'prompt') AS prompts, count(*) FILTER (WHERE kind = 'tool') AS calls,
       min(time) AS start, sum(1.0 * input) FILTER (WHERE kind = 'usage') AS input, sum(1.0 * cacheRead) AS cacheRead,
       sum(1.0 * cacheWrite) AS cacheWrite, sum(1.0 * output) FILTER (WHERE kind = 'usage') AS output,
       count(isPartial) AS gaps, count(isTotal) AS totals,
       count(*) FILTER (WHERE kind = 'usage' AND (input IS NULL) <> (output IS NULL)) AS oneSided,
       total(CASE kind WHEN 'tool' THEN input WHEN 'reply' THEN output WHEN 'thinking' THEN output END) AS written,
       total(CASE WHEN ${IS_SAID} THEN input WHEN kind = 'reply' THEN output END) AS spoken
     FROM events WHERE ${OF_SESSION} GROUP BY ownership`,
    session,
  );
  if (groups.every(({ prompts, calls }) => prompts + calls === 0)) return undefined;
  const own = groups.find(({ ownership }) => ownership === Ownership.own);
  const inherits = groups.some(({ ownership }) => ownership === Ownership.inherited);
  const promptCount = own?.prompts ?? 0;
  const toolCalls = own?.calls ?? 0;
  const tokens = addTokens(undefined, own);
  return {
    promptCount,
    toolCalls,
    spoken: own?.spoken ?? 0,
    tokens,
    hasPartialTokens: own && arePartial({ ...own, tokens }),
    opening: openingOf(database, session, promptCount + toolCalls > 0 ? Ownership.own : Ownership.inherited),
    branches: branchesOf(database, session),
    gitCalls: gitCallsOf(database, session),
    ownStart: inherits ? (own?.start ?? null) : undefined,
  };
}

function titleWordsOf({ name, summary, title }: Session): string {
  const given = [...new Set([name, summary])].filter((text) => text !== undefined);
  return `${given.map(wordLine).join("")}\n${given.includes(title) ? "" : wordLine(title)}`;
}

function columnsOf(session: Session, meta: SourceMeta): Record<string, Value> {
  const { name, summary, title, gitRoot, models, tokens } = session;
  return {
    agent: session.agent,
    title,
    givenName: name,
    summary,
    titleWords: titleWordsOf(session),
    startTime: session.startTime,
    modifiedTime: session.modifiedTime,
    isRemote: Number(session.isRemote),
    isEditorOnly: Number(session.isEditorOnly ?? false),
    sharedLevel: session.sharedLevel,
    cwd: session.cwd,
    resumeCwd: meta.resumeCwd,
    gitRoot,
    gitRootKey: gitRoot && pathKey(gitRoot),
    remote: meta.remote,
    remoteKey: meta.remote && remoteKey(meta.remote),
    repository: session.repository,
    startCommit: meta.commit,
    branch: session.branch,
    models: models && JSON.stringify(models),
    durationMs: session.durationMs,
    promptCount: session.promptCount,
    toolCalls: session.toolCalls,
    input: tokens?.input,
    cacheRead: tokens?.cacheRead,
    cacheWrite: tokens?.cacheWrite,
    output: tokens?.output,
    hasPartialTokens: Number(session.hasPartialTokens ?? false),
  };
}

/** A session counts for the folder that it started in, and for those in which it wrote a file, also with no recorded result. */
function linkFolders(database: Database, session: number, start: number | undefined): void {
  database.run(
    `INSERT INTO sessionFolders SELECT DISTINCT folder, ? FROM events
     CROSS JOIN accesses ON event = events.id CROSS JOIN paths ON paths.id = accesses.path
     WHERE ${OF_SESSION} AND kind = 'tool' AND ${IS_OWN} AND write
       AND (accesses.outcome = 'ok' OR (accesses.outcome = 'unknown' AND events.outcome = 'unknown'))`,
    session,
    session,
  );
  if (start !== undefined) database.run("INSERT OR IGNORE INTO sessionFolders VALUES (?, ?)", start, session);
}

/** What a session's row says of its repository, to tell when there is new evidence. */
const evidenceOf = (database: Database, session: number) =>
  JSON.stringify(
    database.get("SELECT folder, gitRoot, remote, repository, startCommit FROM sessions WHERE id = ?", session),
  );

export function summarise(database: Database, session: number): void {
  const rows = database.all<SourceRow>(
    `SELECT name, sources.agent, sources.origin, isMain, fileTime, meta FROM sources
     JOIN sessions ON sessions.id = session WHERE session = ? ORDER BY path, part`,
    session,
  );
  database.run("DELETE FROM sessionFolders WHERE session = ?", session);
  database.run("DELETE FROM sessionBranches WHERE session = ?", session);
  clearGitResults(database, session);
  const main = rows.find(({ isMain }) => isMain);
  const activity = main && activityOf(database, session);
  if (!activity) {
    const name = rows[0]?.name;
    database.run("DELETE FROM sessions WHERE id = ?", session);
    if (name !== undefined) database.run("INSERT INTO sessions (id, name) VALUES (?, ?)", session, name);
    return;
  }

  const sources = rows.map(({ fileTime, meta }) => ({ fileTime, meta: parseIndexed(meta) as SourceMeta }));
  const meta = mergeMeta(sources);
  const start = meta.cwd ?? meta.gitRoot;
  const folder = start === undefined ? undefined : folderRow(database, main.origin, start);
  const described = describeSession(main.name, main.agent, sources, activity);
  const columns = { ...columnsOf(described, meta), origin: main.origin, folder, spoken: activity.spoken };
  const assignments = Object.keys(columns).map((name) => `${name} = ?`);
  const evidence = evidenceOf(database, session);
  database.run(`UPDATE sessions SET ${assignments.join()} WHERE id = ?`, ...Object.values(columns), session);
  if (folder !== undefined && evidenceOf(database, session) !== evidence) noteEvidence(database, folder);
  linkFolders(database, session, folder);
  writeGitResults(database, session, described);
  for (const [position, name] of branchesWorkedOn(described).entries()) {
    database.run("INSERT INTO sessionBranches VALUES (?, ?, ?)", session, position, name);
  }
}
