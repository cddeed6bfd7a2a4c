// Parts of a session, masked as its export would be: one event may repeat a secret that only another gives away.
import { keepRecent } from "../../model/collections";
import type { SessionEvent } from "../../model/events";
import { keyOfEventId } from "../../model/indexed";
import { type ShownEvent, shownEvent } from "../../model/timeline/shown-event";
import type { KnownSecrets } from "../../report/secrets/mask-secrets";
import type { StoredSession } from "../../store/sessions";
import { readMoments, type TextSources } from "../read-back";

export type Mask = <T>(value: T) => T;

const MOST_REMEMBERED = 1000;
const UNCUT = { characters: Infinity, lines: 2 ** 31 };

export const maskedEvent = (event: SessionEvent, mask: Mask): SessionEvent => ({
  ...mask({ ...event, images: undefined }),
  id: event.id,
});

export class Masking {
  /** By session. */
  private readonly remembered = new Map<string, { revision: string; secrets: KnownSecrets }>();

  constructor(private readonly texts: TextSources) {}

  async of(entry: StoredSession): Promise<Mask> {
    const { maskSecrets, secretsIn } = await import("../../report/secrets/mask-secrets");
    let secrets: KnownSecrets | undefined;
    return (value) => maskSecrets(value, () => (secrets ??= this.secretsOf(entry, secretsIn))).value;
  }

  async events(entry: StoredSession, eventIds: readonly string[]): Promise<ShownEvent[]> {
    const mask = await this.of(entry);
    const { index } = this.texts;
    return readMoments(this.texts, index.moments.withKeys(entry.row, eventIds.map(keyOfEventId))).map((event) =>
      shownEvent(maskedEvent(event, mask), "full", entry.session.cwd, UNCUT),
    );
  }

  private secretsOf({ row, session }: StoredSession, secretsIn: (value: unknown) => KnownSecrets): KnownSecrets {
    const { index } = this.texts;
    const revision = JSON.stringify([session.title, index.moments.revision(row)]);
    const known = this.remembered.get(session.id);
    const secrets =
      known?.revision === revision
        ? known.secrets
        : secretsIn([session, readMoments(this.texts, index.moments.ofSession(row))]);
    keepRecent(this.remembered, session.id, { revision, secrets }, MOST_REMEMBERED);
    return secrets;
  }
}
