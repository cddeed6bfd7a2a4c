import type { Session } from "./session";
import { withoutEscapes } from "./text";

const LONGEST_NAME = 200;

/** On one line. Empty for a name that says nothing. */
export const tidyName = (typed: string): string =>
  withoutEscapes(typed)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();

export const whyNoName = (typed: string): string | undefined =>
  tidyName(typed).length > LONGEST_NAME ? `A name has at most ${String(LONGEST_NAME)} characters.` : undefined;

/** The user's name for a session takes the place of one given in the agent. */
export function withMarks(session: Session, name: string | undefined, pinned: true | undefined): Session {
  if (name === undefined && !pinned) return session;
  return { ...session, ...(name !== undefined && { name, title: name }), ...(pinned && { pinned }) };
}
