import type { Facts } from "./facts";
import { commitsOf, type GitCall, pullRequestsOf } from "./git-actions";
import { titleLine } from "./prompts";
import { repositoryName } from "./remotes";
import type { ParseStats, PullRequest, Session, Tokens } from "./session";
import type { ShareLevel } from "./sharing";
import { present } from "./text";
import { titleFrom } from "./title";

/** What one source (a file, or a session's rows in a database) records about its session. */
export interface SourceMeta {
  sessionId?: string;
  /** In a format that can hold any agent's session: whose it is. */
  agent?: string;
  /** Of a file that Backstory has shared. */
  sharedLevel?: ShareLevel;
  /** The source holds a subagent's work, and is no session by itself. */
  isSubagent?: boolean;
  /** The session that it was forked from. */
  parentId?: string;
  name?: string;
  summary?: string;
  cwd?: string;
  /** Where the session went on, if it was moved. */
  resumeCwd?: string;
  gitRoot?: string;
  /** The URL of the remote, without credentials. */
  remote?: string;
  repository?: string;
  commit?: string;
  branch?: string;
  isRemote?: boolean;
  isEditorOnly?: true;
  models?: string[];
  /** The pull requests that the agent linked to it, each with the time of its latest link. */
  links?: (PullRequest & { time?: string })[];
  startTime?: string;
  endTime?: string;
}

export interface SourceStats extends Omit<ParseStats, "orphanedToolCalls"> {
  /** Record types that the reader does not know, and how often each came. */
  unknownTypes?: Record<string, number>;
  /** What of it may hold sessions or events and is not read, each as a phrase that quotes no conversation. */
  unread?: string[];
}

export interface SourceSummary {
  meta: SourceMeta;
  /** The file's own time, for a transcript whose records have none. */
  fileTime: string;
}

/** How many of its first prompts a session is described from. */
export const OPENING_PROMPTS = 20;

/** A session's own events in brief. */
export interface Activity {
  promptCount: number;
  toolCalls: number;
  tokens?: Tokens;
  hasPartialTokens?: boolean;
  /** Its first prompts, commands and call, in order; those that it inherited only if it has none of its own. */
  opening: Facts[];
  /** Those that its events name, in order. */
  branches: string[];
  /** Its calls that did something with git, in order. */
  gitCalls: GitCall[];
  /** Set only if the session inherited history: when its own history began, or null if it has none. */
  ownStart?: number | null;
}

/** The metadata of a session with several sources: the latest main one has the last word. */
export function mergeMeta(sources: readonly SourceSummary[]): SourceMeta {
  const metas = sources.map(({ meta }) => meta);
  const main = metas
    .filter((meta) => !meta.isSubagent)
    .sort((a, b) => (a.endTime ?? "").localeCompare(b.endTime ?? ""));
  const times = metas.flatMap((meta) => [meta.startTime ?? [], meta.endTime ?? []].flat()).sort();
  const models = [...new Set([...main, ...metas].flatMap((meta) => meta.models ?? []))];
  const merged = main.reduce<SourceMeta>((all, meta) => ({ ...all, ...present<SourceMeta>(meta) }), {});
  // One source that the agent can resume from is enough.
  if (main.some((meta) => !meta.isEditorOnly)) delete merged.isEditorOnly;
  return { ...merged, startTime: times[0], endTime: times.at(-1), models: models.length > 0 ? models : undefined };
}

function durationOf({ startTime, endTime }: SourceMeta, { ownStart, opening }: Activity): number | undefined {
  // A format that records only the start says nothing of the length.
  const isPartlyTimed = opening.length === 0 || opening.some(({ time }) => !time);
  if (!startTime || !endTime || (startTime === endTime && isPartlyTimed)) return undefined;
  return ownStart === null ? 0 : Math.max(0, Date.parse(endTime) - (ownStart ?? Date.parse(startTime)));
}

/** A fork copies its parent's links along with the history. */
function ownLinks({ links = [] }: SourceMeta, { ownStart }: Activity): PullRequest[] {
  if (ownStart === undefined) return links;
  return links.filter(({ time = "" }) => ownStart !== null && Date.parse(time) >= ownStart);
}

export function describeSession(id: string, agent: string, sources: SourceSummary[], activity: Activity): Session {
  const meta = mergeMeta(sources);
  const fileTime = sources.reduce((latest, source) => (source.fileTime > latest ? source.fileTime : latest), "");
  const { name, summary, cwd, gitRoot, branch, models } = meta;
  const { promptCount, toolCalls, tokens, opening } = activity;
  const given = name ?? summary;
  const branches = [...new Set(activity.branches.concat(branch ?? []))];
  const commits = commitsOf(activity.gitCalls, gitRoot ?? cwd);
  const pullRequests = pullRequestsOf(activity.gitCalls, ownLinks(meta, activity), branches);
  return present<Session>({
    id,
    agent,
    title: given === undefined ? titleFrom({ opening, branches, commits, pullRequests }) : titleLine(given),
    name,
    summary,
    startTime: meta.startTime ?? fileTime,
    modifiedTime: meta.endTime ?? fileTime,
    isRemote: meta.isRemote ?? false,
    isEditorOnly: meta.isEditorOnly,
    cwd,
    gitRoot,
    repository: meta.repository ?? (meta.remote && repositoryName(meta.remote)),
    branch: branch ?? branches.at(-1),
    branches: branches.length > 1 ? branches : undefined,
    models,
    sharedLevel: meta.sharedLevel,
    commits: commits.length > 0 ? commits : undefined,
    pullRequests: pullRequests.length > 0 ? pullRequests : undefined,
    durationMs: durationOf(meta, activity),
    promptCount,
    toolCalls,
    tokens,
    hasPartialTokens: activity.hasPartialTokens || undefined,
  });
}

export const orphanWarning = (callId: string): string => `tool call ${callId} has no result`;
