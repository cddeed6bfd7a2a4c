import type { Session } from "../model/session";

/** "owner/name", else a folder. */
export const projectOf = (session: Session): string | undefined => session.repository ?? session.gitRoot ?? session.cwd;
