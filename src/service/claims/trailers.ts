// The lines of commits' messages that name a session. `Co-authored-by` is none of them: it names only an agent.
import type { Agent } from "../../agents/agent";
import { AGENTS } from "../../agents/agents";
import type { NamedSession } from "../../model/claims";
import { keepRecent } from "../../model/collections";
import { present } from "../../model/text";
import { Disk } from "../../repository/disk";
import type { Git } from "../../repository/git";
import { GitError } from "../../repository/git-error";
import { checkoutStamps } from "../../repository/git-files";

export interface Trailer extends NamedSession {
  trailer: string;
  /** Of Entire. It holds one or more sessions. */
  checkpoint?: string;
  /** What may be the id of a session that was read, though as a rule it is not. */
  possibleId?: string;
}

const UUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;

/** A squash leaves trailers in mid-message, indented or in a list. One that a sentence mentions is none. */
const onItsLine = (pattern: string) => new RegExp(String.raw`^[ \t*>-]{0,12}(${pattern})[ \t\r]*$`, "gim");

interface Kind {
  /** Its first group is the trailer, and its second the id. */
  pattern: RegExp;
  read: (id: string) => Omit<Trailer, "trailer">;
}

function kindOf({ id: agent, trailer }: Agent): Kind | [] {
  if (!trailer) return [];
  return {
    pattern: onItsLine(trailer.pattern.source),
    read: (id) => ({ agent, possibleId: trailer.mayBeSessionId && id }),
  };
}

const KINDS: Kind[] = [
  {
    pattern: /(Entire-Checkpoint:[ \t]{0,8}([\da-f]{12}|[\dA-HJKMNP-TV-Z]{26}))\b/g,
    read: (checkpoint) => ({ checkpoint }),
  },
  ...AGENTS.flatMap(kindOf),
  // Those of tools that have no reader.
  {
    pattern: onItsLine(String.raw`Agent-Logs-Url: ?https://[\w.-]{1,100}(?:/[\w.-]{1,100}){2}/sessions/(${UUID})`),
    read: () => ({}),
  },
  {
    pattern: onItsLine(String.raw`Amp-Thread(?:-ID)?: ?(?:https://ampcode\.com/threads/)?(T-${UUID})`),
    read: (sessionId) => ({ agent: "amp", sessionId }),
  },
  { pattern: onItsLine(`Agentnote-Session: ?(${UUID})`), read: (possibleId) => ({ possibleId }) },
];

const MOST_TRAILERS = 200;

/** Each once. */
export function trailersIn(message: string): Trailer[] {
  const byId = new Map<string, Trailer>();
  for (const { pattern, read } of KINDS) {
    for (const [, trailer = "", id = ""] of message.matchAll(pattern)) {
      if (byId.size < MOST_TRAILERS) byId.set(id, present<Trailer>({ trailer, ...read(id) }));
    }
  }
  return [...byId.values()];
}

/** Reading every message of a long history would slow each question in the many repositories that have no trailers. */
const COMMITS_SAMPLED = 1000;
const MOST_SAMPLES_REMEMBERED = 32;
const MOST_COMMITS_REMEMBERED = 5000;
/** Each key names a commit, so no entry goes stale. */
const samples = new Map<string, boolean>();
const byCommit = new Map<string, Trailer[]>();

/** Whether one of the latest commits, up to this one or else HEAD, has such a trailer. False if git cannot tell. */
export function usesTrailers(git: Git, root: string, commit?: string): Promise<boolean> {
  return git.once(`uses trailers ${root} ${commit ?? ""}`, async () => {
    const stamps = checkoutStamps(root, new Disk());
    const key = JSON.stringify([root, commit ?? stamps?.head, stamps?.depth]);
    const sample = async () => {
      const args = ["log", `-${COMMITS_SAMPLED}`, "--format=%B", commit ?? "HEAD", "--"];
      return trailersIn(await git.run(root, args, { isQuiet: true })).length > 0;
    };
    try {
      return keepRecent(samples, key, samples.get(key) ?? (await sample()), MOST_SAMPLES_REMEMBERED);
    } catch (error) {
      if (error instanceof GitError && error.kind !== "cancelled") return false;
      throw error;
    }
  });
}

/** By commit. */
export async function trailersOf(git: Git, root: string, commits: readonly string[]): Promise<Map<string, Trailer[]>> {
  const found = new Map(commits.map((id) => [id, byCommit.get(id) ?? []]));
  const unread = commits.filter((id) => !byCommit.has(id));
  if (unread.length === 0) return found;
  const input = unread.map((id) => `${id}\n`).join("");
  const output = await git.run(root, ["log", "--no-walk", "-z", "--format=%H%n%B", "--stdin"], { input });
  for (const entry of output.split("\0").filter(Boolean)) {
    const [id = ""] = entry.split("\n", 1);
    found.set(id, keepRecent(byCommit, id, trailersIn(entry), MOST_COMMITS_REMEMBERED));
  }
  return found;
}
