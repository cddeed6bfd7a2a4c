// What a session did with git, and the commits and pull requests that it made so.
import { pathBelow } from "./paths";
import type { PullRequest, SessionCommit } from "./session";
import { present } from "./text";

interface Placed {
  /** Where git ran, if that is known. */
  folder?: string;
}

export interface Committed extends Placed, Omit<SessionCommit, "eventId"> {
  kind: "commit";
}

export interface Pushed {
  kind: "push";
  /** The remote's name for it. */
  branch: string;
  isForced?: true;
}

export interface PullRequestAction extends PullRequest {
  kind: "pullRequest";
}

/** A command that decides which of the edits made so far stay in the working tree. */
export interface TreeAction extends Placed {
  /** `save` is the working tree's side of a commit. `discard` is any checkout, restore or reset that overwrites files. */
  kind: "stage" | "unstage" | "save" | "discard" | "stash" | "unstash" | "dropStash";
  /** As people know it, such as "git reset --hard". */
  command: string;
  /** How many of its call's `files` came before it. */
  position: number;
  /** Files or folders. Absent for the whole checkout. */
  paths?: string[];
  /** It may not have run, or may have concerned only some of these files. */
  isUncertain?: true;
  /** Of a discard: where the files' text is taken from. */
  source?: "index" | "head" | "elsewhere";
  /** Of a reset: the commit that it went to. Of a save: the one that it made. */
  commit?: string;
  /** It also takes files that git does not track. */
  takesUntracked?: true;
  /** Of a stash: what is staged stays. */
  keepsIndex?: true;
  /** Which stash is meant, counted from the newest. */
  stash?: number;
}

export type GitAction = Committed | Pushed | PullRequestAction | TreeAction;

/** One call's actions, in order. */
export interface GitCall {
  eventId: string;
  actions: GitAction[];
}

export const isTreeAction = (action: GitAction): action is TreeAction => "position" in action;

/** `home` is the session's own folder or checkout, which goes without saying. */
export function commitsOf(calls: readonly GitCall[], home: string | undefined): SessionCommit[] {
  const commits = new Map<string, SessionCommit>();
  for (const { eventId, actions } of calls) {
    for (const action of actions) {
      if (action.kind !== "commit") continue;
      const { id, subject, branch, isAmend, folder } = action;
      const isAway = folder !== undefined && home !== undefined && pathBelow(home, folder) === undefined;
      commits.set(id, present({ id, subject, branch, isAmend, folder: isAway ? folder : undefined, eventId }));
    }
  }
  return [...commits.values()];
}

/** Each once, as the session left it. `linked` are those that the agent recorded by itself. */
export function pullRequestsOf(calls: readonly GitCall[], linked: readonly PullRequest[]): PullRequest[] {
  const acted = calls.flatMap(({ actions }) => actions.filter((action) => action.kind === "pullRequest"));
  const all: PullRequest[] = [];
  for (const { number, url, title, isDraft, isOpenedHere } of [...acted, ...linked]) {
    const news = present<PullRequest>({ number, url, title, isDraft, isOpenedHere });
    const known = all.find((one) => one.number === number && (!one.url || !url || one.url === url));
    if (known) Object.assign(known, news);
    else all.push(news);
  }
  return all;
}
