import { UserError } from "../model/errors";
import type { Session, SessionFilter } from "../model/session";
import { oneLine } from "../model/text";
import type { OutlineNode } from "../model/timeline/outline";
import type { ShownEvent } from "../model/timeline/shown-event";
import { maskSecrets } from "../report/secrets/mask-secrets";
import type { RemoteService } from "../service/process/rpc";

/** Who asks, and what they may see. */
export interface Inquiry {
  service: RemoteService;
  /** Chosen by the user, never by the agent. */
  scope: SessionFilter;
  /** A relative path is taken from here. */
  folder: string;
}

export async function sessionsInScope({ service, scope }: Inquiry): Promise<Map<string, Session>> {
  return new Map((await service.listSessions(scope)).map((session) => [session.id, session]));
}

/** Looks only within the scope, so that not even an error tells of another project's sessions. */
async function sessionNamed(inquiry: Inquiry, id: string): Promise<Session> {
  const sessions = await sessionsInScope(inquiry);
  const exact = sessions.get(id);
  const [found, other] = exact ? [exact] : [...sessions.values()].filter((session) => session.id.startsWith(id));
  if (found && !other) return found;
  const problem = found ? "begins several sessions' ids" : "is not the id of a session that these tools cover";
  throw new UserError(`"${oneLine(id, 80)}" ${problem}. The other tools give whole ids.`);
}

export async function outlineOf(inquiry: Inquiry, id: string): Promise<{ session: Session; outline: OutlineNode[] }> {
  const session = await sessionNamed(inquiry, id);
  return { session, outline: (await inquiry.service.timelineOutline(session.id))?.nodes ?? [] };
}

/** Masked while whole, since a secret that is cut in two is no longer recognised. */
export async function maskedEvents({ service }: Inquiry, sessionId: string, ids: string[]): Promise<ShownEvent[]> {
  const events = await service.timelineEvents(sessionId, ids, "full");
  return maskSecrets(events.map((event) => ({ ...event, images: undefined }))).value;
}
