// What every surface says about a note of git-ai or a commit's trailers. All of it is untrusted text.
import { agentLabel } from "../model/agent-labels";
import type { Claim, ClaimSource, NamedSession } from "../model/claims";
import type { Session } from "../model/session";
import type { Step } from "../model/why/story";
import { plural } from "./format";
import { dotted } from "./joined";
import { colleagueOf, shortCommit, UNCONFIRMED, whyNoReason } from "./story-wording";

type Said = Pick<Claim, "source" | "named">;

const MOST_NAMED = 5;

export const SOURCE_LABELS: Record<ClaimSource, string> = { "git-ai": "git-ai's note", trailer: "a commit's trailer" };

/** For an edit whose lines the transcripts alone did not settle. */
export const confirmedText = (source: ClaimSource): string =>
  `The session is named by ${SOURCE_LABELS[source]}, and this edit of it added the same text.`;

export const namedAgent = ({ agent }: NamedSession): string => (agent ? agentLabel(agent) : "An agent");

/** "Codex, by git-ai's note", or "Commit names 2 sessions". */
export function claimTitle({ source, named }: Said): string {
  if (source === "git-ai") return `${namedAgent(named[0])}, by ${SOURCE_LABELS[source]}`;
  return `Commit names ${named.length > 1 ? plural(named.length, "session") : "a session"}`;
}

/** How far the claim goes. */
export function claimCaveat({ source, named: [{ sessionId }] }: Said): string {
  if (source === "trailer") return "A trailer does not say which of the commit's lines a session wrote.";
  return sessionId === undefined ? "The note does not say which session." : "No transcript here shows this edit.";
}

/** "3f2a91c Fix the total · Dev" */
export const claimCommit = ({ commit, subject, author }: Claim): string =>
  dotted(`${shortCommit(commit)} ${subject}`, author);

export interface NamedLine {
  text: string;
  /** If it can be opened. */
  session?: Session;
}

/** A line for each of the first sessions that it names, those that can be opened first. */
export function namedLines({ named }: Said, sessions: readonly Session[]): NamedLine[] {
  const all = named.flatMap((one): NamedLine | [] => {
    const { sessionId, agent, model, author, trailer } = one;
    const session = sessions.find(({ id }) => id === sessionId);
    if (session) return { session, text: dotted(agentLabel(session.agent), session.title, colleagueOf(session)) };
    const id = sessionId !== undefined && !trailer?.includes(sessionId) && sessionId;
    const text = dotted(agent && agentLabel(agent), id, model, author, trailer);
    return text ? { text } : [];
  });
  const shown = all.sort((a, b) => Number(!a.session) - Number(!b.session)).slice(0, MOST_NAMED);
  return all.length > shown.length ? [...shown, { text: `and ${all.length - shown.length} more` }] : shown;
}

/** What git says of a step that is a commit. */
export const claimOfStep = ({ source, named }: Step): Said | undefined => source && named && { source, named };

/** What qualifies a step: where its answer comes from, and why it gives no reason. */
export function stepNotes(step: Step, session: Session | undefined): string[] {
  const claim = claimOfStep(step);
  if (claim) return [claimCaveat(claim)];
  const doubt = step.outcome === "unknown" ? UNCONFIRMED : undefined;
  return [step.source && confirmedText(step.source), doubt, whyNoReason(session)].filter((note) => note !== undefined);
}
