import { groupBy } from "../../model/collections";
import type { FoundSecrets, Redacted, SecretPlace } from "../../model/secrets";
import { formatDateTime, plural } from "../format";
import { joined, lines, paragraphs } from "../joined";
import { bySecret, itOrThem, nameOfSecret, redactedText, rotateAdvice, spreadOf } from "../secret-wording";
import { terminalLine } from "../terminal-text";
import type { ListLayout } from "./sessions";
import { fitLine } from "./table";

const MOST = { sessions: 5, events: 3 };

const placeText = ({ eventId, where }: SecretPlace) => (eventId === undefined ? where : `${eventId} (${where})`);

/** Secret by secret. `--json` has every event. */
export function secretsText({ places, sessions }: FoundSecrets, { width, shortId }: ListLayout): string {
  const titles = new Map(sessions.map(({ id, title }) => [id, title]));
  const sessionText = (own: [SecretPlace, ...SecretPlace[]]) => {
    const [{ sessionId, timestamp }] = own;
    const more = own.length > MOST.events ? ` and ${String(own.length - MOST.events)} more` : "";
    const heading = [shortId(sessionId), timestamp && formatDateTime(timestamp), titles.get(sessionId)];
    return lines(
      `  ${fitLine(joined("  ", heading), width - 2)}`,
      `    ${terminalLine(own.slice(0, MOST.events).map(placeText).join(", "))}${more}`,
    );
  };
  return paragraphs(
    ...bySecret(places).map((own) => {
      const bySession = [...groupBy(own, ({ sessionId }) => sessionId).values()];
      return lines(
        terminalLine(`${own[0].secretId}  ${nameOfSecret(own[0])} · ${spreadOf(own)}`),
        ...bySession.slice(0, MOST.sessions).map(sessionText),
        bySession.length > MOST.sessions && `  and ${plural(bySession.length - MOST.sessions, "more session")}`,
      );
    }),
  );
}

export function redactionText({ places, originals }: Redacted): string {
  return lines(
    redactedText(places),
    ...(originals.length > 0 ? [`The agents' own files are unchanged, and still hold ${itOrThem(places)}:`] : []),
    ...originals.map((file) => `  ${terminalLine(file)}`),
    rotateAdvice(places),
  );
}
