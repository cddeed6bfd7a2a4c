// Signs that a repository has history which this clone lacks. No remote is asked.
import { normalize } from "node:path";
import { parseJson } from "../../agents/json";
import type { Checkout } from "../../model/checkouts";
import { repositoryName } from "../../model/remotes";
import type { Unfetched } from "../../model/team";
import { present } from "../../model/text";
import { childOf, readText } from "../../repository/disk";
import type { Git } from "../../repository/git";
import { GitError } from "../../repository/git-error";
import { SharingState } from "../../store/sharing-state";
import type { Context } from "../context";
import { ENTIRE_BRANCH, ENTIRE_REFS } from "./fetched-refs";
import { remotesOf, type SharingContext, usualRemotes } from "./remotes";

interface EntireSettings {
  checkpoints?: { primary?: { type?: unknown } };
  strategy_options?: { checkpoint_remote?: { repo?: unknown } };
}

const RECENT_COMMITS = 200;
const TRAILER = /Entire-Checkpoint:\s*([\da-f]{12}|[\dA-HJKMNP-TV-Z]{26})\b/g;
const ID_LENGTH_IN_REFS = 26;
/** The user is shown it, and may paste it into a command. */
const REPOSITORY_NAME = /^\w[\w.-]{0,99}(?:\/[\w.-]{1,100}){1,5}$/;

async function recentCheckpoints(git: Git, root: string): Promise<string[]> {
  const log = ["log", `--max-count=${RECENT_COMMITS}`, "--format=%B", "--ignore-missing", "HEAD", "--"];
  return [...(await git.run(root, log, { isQuiet: true })).matchAll(TRAILER)].map(([, id = ""]) => id);
}

async function hintOf(context: SharingContext, checkout: Checkout): Promise<Unfetched | undefined> {
  const { git, state } = context;
  const { root, commonDir } = checkout;
  const settingsText = readText(childOf(root, ".entire/settings.json"));
  const checkpoints = await recentCheckpoints(git, root);
  if (settingsText === undefined && checkpoints.length === 0) return undefined;

  const settings = parseJson(settingsText ?? "{}") as EntireSettings | null | undefined;
  const named = settings?.strategy_options?.checkpoint_remote?.repo;
  const keptIn = typeof named === "string" && REPOSITORY_NAME.test(named) ? named : undefined;
  const remotes = await remotesOf(context, checkout);
  const remote = keptIn
    ? remotes.find(
        ({ url }) => repositoryName(url)?.toLowerCase() === keptIn.toLowerCase().split("/").slice(-2).join("/"),
      )
    : usualRemotes(context, checkout, remotes)[0];
  // Many trailers have no data anywhere, so what is missing after a fetch is no reason for another.
  if (remote ? state.wasFetched(commonDir, remote.name) : !keptIn) return undefined;

  const usesRefs =
    settings?.checkpoints?.primary?.type === "git-refs" || checkpoints.some((id) => id.length === ID_LENGTH_IN_REFS);
  const stores = [
    ENTIRE_REFS,
    ...(usesRefs ? [] : [`refs/remotes/**/${ENTIRE_BRANCH}`, `refs/heads/${ENTIRE_BRANCH}`]),
  ];
  if ((await git.run(root, ["for-each-ref", "--count=1", ...stores], { isQuiet: true })) !== "") return undefined;
  const sign = checkpoints.length > 0 ? "entireTrailers" : "entireSettings";
  return present<Unfetched>({ root: normalize(root), sign, remote: remote?.name, keptIn });
}

export async function unfetchedIn(context: Context, folders: readonly string[]): Promise<Unfetched[]> {
  const { places, index } = context;
  const checkouts = folders.flatMap((folder) => places.forGit(folder)?.checkout ?? []);
  const sharing = { ...context, state: new SharingState(index.store) };
  const hints: Unfetched[] = [];
  for (const checkout of new Map(checkouts.map((one) => [one.commonDir, one])).values()) {
    try {
      const hint = await hintOf(sharing, checkout);
      if (hint) hints.push(hint);
    } catch (error) {
      // A hint is no evidence, so an answer is not warned of one that git could not give.
      if (!(error instanceof GitError) || error.kind === "cancelled") throw error;
    }
  }
  return hints;
}
