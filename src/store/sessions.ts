// Choosing sessions: by id, scope and filter, in order and page by page.
import { normalize } from "node:path";
import { parseIndexed } from "../model/errors";
import { splitForkId } from "../model/fork-ids";
import { folded, pathKey } from "../model/paths";
import type { Author, Session, SessionFilter, Tokens } from "../model/session";
import type { GroupField, GroupId } from "../model/session-groups";
import type { SourceMeta } from "../model/source";
import { present } from "../model/text";
import { type Database, EACH, type Value } from "../sqlite/database";
import { branchesNamed } from "./branch-names";
import { GIT_RESULT_COLUMNS, parseCommits, parsePullRequests } from "./git-actions";
import type { CarrierKind } from "./origins";
import { foldersInScope, type Scope, scopeValues } from "./placements";
import { remembered } from "./remembered";

export interface StoredSession extends Pick<SourceMeta, "commit" | "resumeCwd"> {
  row: number;
  origin: number;
  /** What it came through. Absent for this machine's. */
  carrier?: CarrierKind;
  session: Session;
  /** The files that hold its main conversation. */
  files: string[];
}

/** What one process can see of the index, which it shares with others. */
export interface Visibility {
  /** The transcript folders that it was given, and those of them whose sessions are in every scope. */
  folderIds: { all: readonly number[]; scoped: readonly number[] };
  /** The number of its placements. */
  settings: number;
}

/** A session is in it if it started or wrote there, or if it recorded one of these remotes or, with none, names. */
export interface SessionScope extends Scope {
  remotes: string[];
  names: string[];
}

/** Its conditions combine with "and". Times are ISO 8601. */
export interface SessionQuery extends Omit<SessionFilter, "workspace" | "pinned" | "since" | "until"> {
  scope?: SessionScope;
  since?: string;
  until?: string;
  rows?: readonly number[];
  ids?: readonly string[];
  exceptIds?: readonly string[];
  /** In any letter case. */
  idPrefix?: string;
  group?: GroupId;
  /** `author` also names the user, whose sessions on their own machines record no author. */
  isUserAnAuthor?: boolean;
}

type Flags = "isRemote" | "isEditorOnly" | "archived" | "isColleagues" | "hasPartialTokens";

type SessionRow = Omit<Session, Flags | "branches" | "models" | "tokens" | "commits" | "pullRequests"> &
  Partial<Record<"commits" | "pullRequests" | "remote" | "authorName" | "authorEmail", string>> &
  Record<Flags, number> &
  Tokens &
  Omit<StoredSession, "session" | "files"> & { branches?: string; models?: string; files: string; foundRoot?: string };

type Condition = [sql: string, ...values: Value[]];

const REPOSITORY = "coalesce(sessions.repository, repositories.name)";
/** As a JSON array, or null unless there are several. The key of sessionBranches gives their order. */
const BRANCHES = "(SELECT json_group_array(name) FROM sessionBranches WHERE session = sessions.id HAVING count(*) > 1)";
/** From this many sessions on, it is quicker to ask of a few whether they are in a scope than to list it. */
const LARGE_SCOPE = 2000;
const NEWEST_FIRST = "modifiedTime DESC, sessions.name";
/** Sorts after every character. */
const LAST_CHARACTER = "\u{10ffff}";

const GROUP_VALUES: Record<GroupField, string> = {
  agent: "sessions.agent",
  author: `(SELECT lower(coalesce(authorEmail, authorName, '')) FROM origins WHERE id = sessions.origin AND isColleagues)`,
  branch: "branch",
  branches: `coalesce(${BRANCHES}, branch)`,
  pullRequests: "(SELECT json_group_array(number) FROM sessionPullRequests WHERE session = sessions.id)",
  models: "models",
  cwd: "cwd",
  gitRoot: "coalesce(gitRootKey, rootKey)",
  repository: REPOSITORY,
  // A checkout's root is stored with forward slashes, and a recorded one may have backslashes.
  project: `replace(coalesce(${REPOSITORY}, gitRoot, root, cwd), '\\', '/')`,
  startDay: "date(startTime, 'localtime')",
  modifiedDay: "date(modifiedTime, 'localtime')",
};

const groupKey = (by: readonly GroupField[]) => `json_array(${by.map((field) => GROUP_VALUES[field]).join()})`;

const numbers = (ids: readonly number[]) => ids.map(String).join();

function storedSession(row: SessionRow): StoredSession {
  const { input, cacheRead, cacheWrite, output } = row;
  const tokens = present<Tokens>({ input, cacheRead, cacheWrite, output });
  const author = present<Author>({ name: row.authorName, email: row.authorEmail });
  const session = present<Session>({
    id: row.id,
    agent: row.agent,
    title: row.title,
    name: row.name,
    summary: row.summary,
    startTime: row.startTime,
    modifiedTime: row.modifiedTime,
    isRemote: row.isRemote === 1,
    isEditorOnly: row.isEditorOnly === 1 || undefined,
    archived: row.archived === 1 || undefined,
    cwd: row.cwd,
    gitRoot: row.gitRoot ?? (row.foundRoot && normalize(row.foundRoot)),
    repository: row.repository,
    branch: row.branch,
    branches: row.branches === undefined ? undefined : (parseIndexed(row.branches) as string[]),
    models: row.models === undefined ? undefined : (parseIndexed(row.models) as string[]),
    author: Object.keys(author).length > 0 ? author : undefined,
    isColleagues: row.isColleagues === 1 || undefined,
    sharedLevel: row.sharedLevel,
    machine: row.machine,
    commits: parseCommits(row.commits, row.remote),
    pullRequests: parsePullRequests(row.pullRequests),
    durationMs: row.durationMs,
    promptCount: row.promptCount,
    toolCalls: row.toolCalls,
    tokens: Object.keys(tokens).length > 0 ? tokens : undefined,
    hasPartialTokens: row.hasPartialTokens === 1 || undefined,
  });
  const files = parseIndexed(row.files) as string[];
  const { origin, carrier, commit, resumeCwd } = row;
  return { row: row.row, origin, carrier, session, files, commit, resumeCwd };
}

/** The sessions that one process can see. */
export class Sessions {
  /** Each session with the checkout and repository in which it started. */
  private readonly tables: string;
  /** The sources of a session's main conversation that this process can see. */
  private readonly mainSources: string;

  constructor(
    private readonly database: Database,
    private readonly visibility: Visibility,
  ) {
    this.tables = `sessions
      LEFT JOIN placements ON placements.folder = sessions.folder AND placements.settings = ${String(visibility.settings)}
      LEFT JOIN checkouts ON checkouts.id = checkout LEFT JOIN repositories ON repositories.id = checkouts.repository`;
    this.mainSources = `sources CROSS JOIN sourceFolders ON source = sources.id
      WHERE sources.session = sessions.id AND isMain AND +sourceFolders.folder IN (${numbers(visibility.folderIds.all)})`;
  }

  /** Newest first. */
  select(query: SessionQuery): StoredSession[] {
    const [chosen, ...values] = this.chosen(query);
    const sql = `SELECT sessions.id AS row, sessions.name AS id, sessions.origin, agent, title, givenName AS name, summary,
        startTime, modifiedTime, isRemote, isEditorOnly, cwd, gitRoot, root AS foundRoot, ${REPOSITORY} AS repository,
        branch, ${BRANCHES} AS branches, models, durationMs, promptCount, toolCalls, input, cacheRead, cacheWrite, output,
        hasPartialTokens, startCommit AS "commit", resumeCwd, (SELECT min(isCopy) FROM ${this.mainSources}) AS archived, ${GIT_RESULT_COLUMNS},
        (SELECT json_group_array(DISTINCT sources.path) FROM ${this.mainSources}) AS files,
        coalesce(remoteKey, repositories.remote) AS remote, sharedLevel, authorName, authorEmail, isColleagues,
        carriers.kind AS carrier, iif(carriers.kind = 'sync', origins.name, NULL) AS machine
      FROM ${this.tables} LEFT JOIN origins ON origins.id = sessions.origin LEFT JOIN carriers ON carriers.id = origins.carrier
      WHERE sessions.id IN (${chosen}) ORDER BY ${NEWEST_FIRST}`;
    return this.database.all<SessionRow>(sql, ...values).map(storedSession);
  }

  /** Only their rows, newest first. */
  rows(query: SessionQuery): number[] {
    const [chosen, ...values] = this.chosen(query);
    const list = () => this.database.list<number>(`SELECT json_group_array(id) FROM (${chosen})`, ...values);
    return [...remembered(this.database, [chosen, values], list)];
  }

  count(query: SessionQuery): number {
    const [where, ...values] = this.where(query);
    const sql = `SELECT count(*) AS count FROM ${this.tables} WHERE ${where}`;
    return this.database.get<{ count: number }>(sql, ...values)?.count ?? 0;
  }

  /** Each with the row of its newest session, the latest first. Beside `max`, SQLite gives that row's other columns. */
  groups(query: SessionQuery, by: readonly GroupField[]): { key: string; row: number; count: number }[] {
    const [where, ...values] = this.where(query);
    const sql = `SELECT ${groupKey(by)} AS groupKey, sessions.id AS row, count(*) AS count, max(modifiedTime) AS latest
      FROM ${this.tables} WHERE ${where} GROUP BY groupKey ORDER BY latest DESC, sessions.name`;
    const groups = this.database.all<{ groupKey: string; row: number; count: number }>(sql, ...values);
    return groups.map(({ groupKey: key, row, count }) => ({ key, row, count }));
  }

  /** When the first of them started. */
  firstStart(query: SessionQuery): string | undefined {
    const [where, ...values] = this.where(query, true);
    const sql = `SELECT startTime AS time FROM ${this.tables} WHERE ${where} AND +startTime IS NOT NULL ORDER BY startTime LIMIT 1`;
    return this.database.get<{ time?: string }>(sql, ...values)?.time;
  }

  /** The ids that sort just before and after this one in any letter case, which are those that begin most like it. */
  neighboursOf(id: string): string[] {
    const [where] = this.where({});
    const side = (comparison: string, order: string) =>
      `SELECT * FROM (SELECT name FROM sessions WHERE name ${comparison} ?1 COLLATE NOCASE AND name <> ?1
       AND instr(name, ?1 || '@') <> 1 AND ${where}
       ORDER BY name COLLATE NOCASE ${order} LIMIT 1)`;
    const sql = `SELECT json_group_array(name) FROM (${side("<=", "DESC")} UNION ALL ${side(">=", "ASC")})`;
    return this.database.list(sql, splitForkId(id)[0]);
  }

  private chosen(query: SessionQuery): Condition {
    const [where, ...values] = this.where(query);
    const sql = `SELECT sessions.id FROM ${this.tables} WHERE ${where} ORDER BY ${NEWEST_FIRST} LIMIT ? OFFSET ?`;
    return [sql, ...values, ...pageOf(query)];
  }

  private where(query: SessionQuery, needsFew = isForFew(query)): Condition {
    const { scope, idPrefix } = query;
    const conditions: Condition[] = [["sessions.agent IS NOT NULL"]];
    const add = (sql: string, value: Value) => {
      if (value !== undefined) conditions.push([sql, value]);
    };
    const list = (items: readonly unknown[] | undefined) => items && JSON.stringify(items);
    const key = (path: string | undefined) => path && pathKey(path);

    const isLarge = scope !== undefined && needsFew && this.isLarge(scope);
    if (scope) conditions.push(isLarge ? this.eachInScope(scope) : this.inScope(scope));
    add(`sessions.id IN (${EACH})`, list(query.rows));
    add(`sessions.name IN (${EACH})`, list(query.ids));
    add(`sessions.name NOT IN (${EACH})`, list(query.exceptIds));
    if (idPrefix !== undefined) {
      conditions.push(["sessions.name COLLATE NOCASE BETWEEN ? AND ?", idPrefix, idPrefix + LAST_CHARACTER]);
    }
    add("sessions.agent = ?", query.agent);
    const branches = branchesNamed(this.database, query.branch);
    add(`sessions.id IN (SELECT session FROM sessionBranches WHERE name IN (${EACH}))`, list(branches));
    if (query.pullRequest !== undefined) conditions.push(this.ofPullRequest(query.pullRequest));
    add("cwd IS NOT NULL AND sessions.folder IN (SELECT id FROM folders WHERE key = ?)", key(query.cwd));
    add("coalesce(gitRootKey, rootKey) = ?", key(query.gitRoot));
    add(`${REPOSITORY} = ? COLLATE NOCASE`, query.repository);
    add("EXISTS (SELECT 1 FROM json_each(models) WHERE instr(lower(value), lower(?)))", query.model);
    if (query.author !== undefined) conditions.push(this.byAuthor(query.author, query.isUserAnAuthor));
    if (query.mine !== undefined)
      conditions.push([
        `${isLarge ? "" : "+"}sessions.origin IN (SELECT id FROM origins WHERE isColleagues <> ?)`,
        Number(query.mine),
      ]);
    add("modifiedTime >= ?", query.since);
    add("startTime <= ?", query.until);
    if (query.group) add(`${groupKey(query.group.by)} = ?`, query.group.key);
    conditions.push([`EXISTS (SELECT 1 FROM ${this.mainSources})`]);
    return [conditions.map(([sql]) => sql).join(" AND "), ...conditions.flatMap(([, ...values]) => values)];
  }

  /** SQLite folds only ASCII letters, so names are compared here. There are few. */
  private byAuthor(text: string, isUser = false): Condition {
    const origins = this.database.all<{ id: number; author: string; isColleagues: number }>(
      "SELECT id, concat_ws(' ', authorName, '<' || authorEmail || '>') AS author, isColleagues FROM origins",
    );
    const chosen = origins.filter((one) => folded(one.author).includes(folded(text)) || (isUser && !one.isColleagues));
    return [`sessions.origin IN (${numbers(chosen.map(({ id }) => id))})`];
  }

  /** Those that name it, and those that worked on its branch in the project of the session that opened it. */
  private ofPullRequest(number: number): Condition {
    const project = `lower(coalesce(${REPOSITORY}, repositories.commonDir, gitRootKey, cwd))`;
    const sql = `(sessions.id IN (SELECT session FROM sessionPullRequests WHERE number = ?) OR EXISTS (
      SELECT 1 FROM sessionPullRequests opened WHERE number = ? AND opened.branch IN (
          SELECT name FROM sessionBranches WHERE session = sessions.id
          UNION ALL SELECT made.branch FROM sessionCommits made WHERE session = sessions.id)
        AND ${project} = (SELECT ${project} FROM ${this.tables} WHERE sessions.id = opened.session)))`;
    return [sql, number, number];
  }

  private inScope(scope: SessionScope): Condition {
    const { settings, folderIds } = this.visibility;
    const sql = `sessions.id IN (
      SELECT session FROM sessionFolders WHERE folder IN (${foldersInScope(settings)})
      UNION ALL SELECT id FROM sessions WHERE remoteKey IN (${EACH})
      UNION ALL SELECT id FROM sessions WHERE repository COLLATE NOCASE IN (${EACH}) AND +remoteKey IS NULL
      UNION ALL SELECT session FROM sourceFolders CROSS JOIN sources ON sources.id = source
        WHERE sourceFolders.folder IN (${numbers(folderIds.scoped)}) AND isMain)`;
    return [sql, ...scopeValues(scope), JSON.stringify(scope.remotes), JSON.stringify(scope.names)];
  }

  /** The same sessions, as a test of one at a time. */
  private eachInScope(scope: SessionScope): Condition {
    const { settings, folderIds } = this.visibility;
    const sql = `(
      EXISTS (SELECT 1 FROM sessionFolders WHERE session = sessions.id AND +folder IN (${foldersInScope(settings)}))
      OR +remoteKey IN (${EACH})
      OR (+sessions.repository COLLATE NOCASE IN (${EACH}) AND +remoteKey IS NULL)
      OR EXISTS (SELECT 1 FROM sources CROSS JOIN sourceFolders ON source = sources.id
        WHERE sources.session = sessions.id AND isMain AND +sourceFolders.folder IN (${numbers(folderIds.scoped)})))`;
    return [sql, ...scopeValues(scope), JSON.stringify(scope.remotes), JSON.stringify(scope.names)];
  }

  private isLarge(scope: SessionScope): boolean {
    const folders = foldersInScope(this.visibility.settings);
    const sql = `SELECT 1 FROM sessionFolders WHERE folder IN (${folders}) LIMIT 1 OFFSET ${String(LARGE_SCOPE)}`;
    return this.database.get(sql, ...scopeValues(scope)) !== undefined;
  }
}

const isForFew = ({ limit, rows, ids, mine }: SessionQuery) => Boolean(limit ?? rows ?? ids ?? mine);

/** To SQLite, a limit of -1 is none. */
function pageOf({ limit = Infinity, offset = 0 }: SessionQuery): number[] {
  return [Number.isFinite(limit) ? Math.trunc(limit) : -1, Math.trunc(offset)];
}
