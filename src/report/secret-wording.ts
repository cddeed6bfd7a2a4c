// What the terminal and the editor both say about secrets and the archive's age.
import { groupBy } from "../model/collections";
import type { Expiry, SecretPlace } from "../model/secrets";
import { plural } from "./format";

export const NOT_EVERYTHING = "No rule finds every secret, and none looks into pictures.";

export const bySecret = (places: readonly SecretPlace[]): [SecretPlace, ...SecretPlace[]][] => [
  ...groupBy(places, ({ secretId }) => secretId).values(),
];

const areSeveral = (places: readonly SecretPlace[]) => bySecret(places).length > 1;
export const itOrThem = (places: readonly SecretPlace[]): string => (areSeveral(places) ? "them" : "it");

export const rotateAdvice = (places: readonly SecretPlace[]): string =>
  `Rotate ${areSeveral(places) ? "each one" : "it"}: it was sent to a model's provider, and may be in other places.`;

/** "password DB_PASSWORD" */
export const nameOfSecret = ({ kind, label }: SecretPlace): string =>
  label === undefined || label.toLowerCase() === kind ? kind : `${kind} ${label}`;

/** "3 events in 2 sessions" */
export const spreadOf = (places: readonly SecretPlace[]): string =>
  `${plural(places.length, "event")} in ${plural(new Set(places.map(({ sessionId }) => sessionId)).size, "session")}`;

export const redactionQuestion = (places: readonly SecretPlace[]): string =>
  `Redact ${plural(bySecret(places).length, "secret")} for good?`;

export const whatRedactionDoes = (places: readonly SecretPlace[]): string =>
  `${areSeveral(places) ? "Each" : "It"} is overwritten in the index and the archive, in every session that has it, and is not read again. The sessions stay, and the agents' own files are not changed.`;

export const redactedText = (places: readonly SecretPlace[]): string =>
  `Redacted ${plural(bySecret(places).length, "secret")} from the index and the archive.`;

export function expiryText({ retentionDays = 0, sessions, onlyInArchive }: Expiry): string {
  const lost = onlyInArchive > 0 ? ` The archive has the only full copy of ${String(onlyInArchive)}.` : "";
  return `A limit of ${plural(retentionDays, "day")} deletes the copies of ${plural(sessions, "session")} for good.${lost}`;
}
