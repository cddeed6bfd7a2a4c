// Whose a session is, and how much of it is here. Anyone can claim any name, so names are as untrusted as transcripts.
import type { Session } from "../model/session";
import type { ShareLevel } from "../model/sharing";
import { oneLine } from "../model/text";
import { plural } from "./format";
import { joined } from "./joined";
import { colleagueOf } from "./story-wording";
import { terminalLine } from "./terminal-text";

const LONGEST = { name: 30, address: 120 };

const NOT_SHARED: Record<ShareLevel, string | undefined> = {
  lines: "Only its edits were shared, not the conversation.",
  prompts: "Only its edits and what was asked and why were shared, not the rest.",
  full: undefined,
};

const tidy = (text: string | undefined, most: number) => text && oneLine(terminalLine(text), most);

/** "Ada Lovelace". Undefined for the user's own. */
export const colleagueName = (session: Pick<Session, "isColleagues" | "author">): string | undefined =>
  tidy(colleagueOf(session), LONGEST.name);

export const machineName = ({ machine }: Session): string | undefined => tidy(machine, LONGEST.name);

/** "Ada Lovelace" or "on desktop". Undefined for the user's own on this machine. */
export const whence = (session: Session): string | undefined =>
  colleagueName(session) ?? (session.machine && `on ${machineName(session) ?? ""}`);

/** "Ada Lovelace <ada@example.com>", of any session that came through git. */
export function authorText({ author, isColleagues }: Session): string | undefined {
  const text = tidy(joined(" ", [author?.name, author?.email && `<${author.email}>`]), LONGEST.address);
  if (isColleagues) return text || "A colleague";
  return text ? `${text} (you)` : undefined;
}

/** A sentence, unless all of the session is here. */
export const notSharedText = ({ sharedLevel }: Session): string | undefined => sharedLevel && NOT_SHARED[sharedLevel];

/** For a list of a session's fields. What does not apply is undefined. */
export const originFields = (session: Session): Record<string, string | undefined> => ({
  Author: authorText(session),
  Machine: machineName(session),
  Shared: notSharedText(session),
});

export const colleaguesLeftOut = (count: number): string => `leaves out ${plural(count, "session")} by colleagues`;
