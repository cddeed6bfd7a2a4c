// What git-ai's notes and commits' trailers say about each line of a file.
import { isoTime } from "../../agents/json";
import { committedLinesIn } from "../../blame/committed";
import type { Checkout } from "../../model/checkouts";
import type { Claim, ClaimSource, NamedSession } from "../../model/claims";
import { entryOf, groupBy } from "../../model/collections";
import { oneLine } from "../../model/text";
import type { Git } from "../../repository/git";
import { shallowCommitsOf } from "../../repository/git-files";
import { type AuthoredCommit, type LineSource, lineSources } from "../../repository/line-sources";
import { headOf } from "../../repository/revisions";
import type { Context } from "../context";
import { namesInHead } from "../places/hand-renames";
import { sessionsOfCommits, sessionsOfKeys } from "./named-sessions";
import { isPersonsKey, keysByLine, type Note } from "./note-format";
import { Notes } from "./notes";
import { usesTrailers } from "./trailers";

export interface ClaimedText {
  file: string;
  /** It need not be saved. Its lines that are not committed have no claim. */
  text: string;
  /** The id of the commit whose version is meant, if not HEAD. */
  revision?: string;
}

/** The lines of one commit that have the same claim share one of these. */
export interface CommittedClaim {
  claim: Claim;
  /** When it was committed. */
  time: number;
}

/** Null where a note rules out any session: a person typed the line, or its session was forgotten. */
type Claims = Map<LineSource, CommittedClaim | null>;

const LONGEST_SUBJECT = 200;

const claimOf = (
  source: ClaimSource,
  { id, subject, author, authored }: AuthoredCommit,
  [first, ...others]: readonly NamedSession[] = [],
): Claim | undefined =>
  first && {
    source,
    commit: id,
    subject: oneLine(subject, LONGEST_SUBJECT),
    author: oneLine(author, LONGEST_SUBJECT),
    timestamp: isoTime(authored) ?? new Date(0).toISOString(),
    named: [first, ...others],
  };

const commitsOf = (lines: readonly LineSource[]) => [...new Set(lines.map(({ commit }) => commit.id))];

async function byNotes(context: Context, checkout: Checkout, notes: Notes, lines: LineSource[]): Promise<Claims> {
  const byCommit = await notes.of(commitsOf(lines));
  const used: { note: Note; key: string; lines: [LineSource, ...LineSource[]] }[] = [];
  for (const own of groupBy(lines, ({ commit, path }) => `${commit.id} ${path}`).values()) {
    const note = byCommit.get(own[0].commit.id);
    if (!note) continue;
    const last = own.reduce((most, { number }) => Math.max(most, number), 0);
    const keys = keysByLine(note, own[0].path, last);
    for (const [key, keyed] of groupBy(own, ({ number }) => keys.get(number))) {
      if (key !== undefined) used.push({ note, key, lines: keyed });
    }
  }
  const sessionOf = await sessionsOfKeys(context, checkout, notes, used);
  const claims: Claims = new Map();
  for (const { note, key, lines: keyed } of used) {
    const { commit } = keyed[0];
    const session = isPersonsKey(key) ? undefined : sessionOf(note, key);
    const claim = session && claimOf("git-ai", commit, [session]);
    const committed = claim ? { claim, time: commit.time } : null;
    for (const line of keyed) claims.set(line, committed);
  }
  return claims;
}

async function byTrailers(context: Context, checkout: Checkout, lines: LineSource[]): Promise<Claims> {
  const named = await sessionsOfCommits(context, checkout, commitsOf(lines));
  const byCommit = new Map<string, CommittedClaim | null>();
  const claimOn = (commit: AuthoredCommit) =>
    entryOf(byCommit, commit.id, () => {
      const claim = claimOf("trailer", commit, named.get(commit.id));
      return claim ? { claim, time: commit.time } : null;
    });
  return new Map(lines.map((line) => [line, claimOn(line.commit)]));
}

/** Undefined outside git, and in a project that the user has excluded. */
function placeOfClaims({ places, index }: Context, file: string) {
  const place = places.forGit(file);
  return place && index.exclusions.projectsHolding([file]).length === 0 ? place : undefined;
}

/** Whether a history has notes or trailers at all, which costs little. */
export const hasClaims = async (git: Git, checkout: Checkout, revision?: string): Promise<boolean> =>
  (await Notes.in(git, checkout)) !== undefined || usesTrailers(git, checkout.root, revision);

/** For each line that is wanted, counted from 0. Throws a GitError. */
export async function lineClaims(
  context: Context,
  { file, text, revision }: ClaimedText,
  isWanted: (line: number) => boolean,
): Promise<(CommittedClaim | undefined)[]> {
  const { git } = context;
  const place = placeOfClaims(context, file);
  if (!place) return [];
  const { checkout, relative } = place;
  if (!(await hasClaims(git, checkout, revision))) return [];
  const commit = revision ?? (await headOf(git, checkout.root));
  if (commit === undefined) return [];
  const name = revision === undefined ? (await namesInHead(context, checkout, commit))(relative) : relative;
  const cutOff = shallowCommitsOf(checkout.commonDir);
  const sources = committedLinesIn(text, await lineSources(git, checkout.root, commit, name, cutOff));
  const wanted = sources.flatMap((line, at) => (line && isWanted(at) ? line : []));
  const notes = await Notes.in(git, checkout);
  const noted = notes && (await git.optional(byNotes(context, checkout, notes, wanted)));
  // The commit at which a shallow clone is cut off seems to have added every line.
  const rest = wanted.filter((line) => !noted?.has(line) && !cutOff.has(line.commit.id));
  const trailed = await byTrailers(context, checkout, rest);
  return sources.map((line) => (line && (noted?.get(line) ?? trailed.get(line))) ?? undefined);
}
