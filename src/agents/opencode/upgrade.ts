// The upgrade to OpenCode 2 copies a session's messages under their ids, and leaves the originals. Either version can then
// go on with the session, each in its own tables.
import { count, object } from "../json";
import type { Message } from "./session";

const isPrompt = ({ info, parts }: Message) =>
  info.role === "user" && parts.some(({ type, synthetic }) => type === "text" && synthetic !== true);
const timeOf = ({ created }: Message) => created ?? 0;
const endOf = (message: Message) => count(object(message.info.time).completed) ?? timeOf(message);

/** The originals, but for the turns that version 2 rewound before it went on. */
function notUndone(originals: Message[], copied: ReadonlySet<string>, wentOnAt: number): Message[] {
  const lastCopied = originals.findLastIndex(({ id }) => copied.has(id));
  const firstUndone = originals.findIndex((message, at) => at > lastCopied && isPrompt(message));
  return originals.filter((message, at) => firstUndone < 0 || at < firstUndone || timeOf(message) > wentOnAt);
}

/** Each message once. The original is taken, since a copy lacks old outputs, subtasks and the tokens of compactions. */
export function acrossUpgrade(originals: Message[], later: Message[]): Message[] {
  if (originals.length === 0 || later.length === 0) return [...originals, ...later];
  const ids = new Set(originals.map(({ id }) => id));
  const times = new Set(originals.map(timeOf));
  // The upgrade also makes notes of its own, each with the time of an original.
  const isUpgradesNote = (message: Message) =>
    message.info.role === "user" && !isPrompt(message) && times.has(timeOf(message));
  const added = later.filter((message) => !ids.has(message.id) && !isUpgradesNote(message));
  const wentOnAt = added.find(isPrompt)?.created ?? -Infinity;
  const kept = notUndone(originals, new Set(later.map(({ id }) => id)), wentOnAt);
  const isAfterwards = (message: Message) => added[0] !== undefined && timeOf(message) > timeOf(added[0]);
  const all = [...kept, ...added];
  return kept.some(isAfterwards) ? all.sort((a, b) => timeOf(a) - timeOf(b)) : all;
}

/** Some releases of version 1 write each message to the newer table too, under another id. */
export function withoutEchoes(originals: Message[], later: Message[]): Message[] {
  const end = originals.reduce((latest, message) => Math.max(latest, endOf(message)), -Infinity);
  const wentOn = originals.length === 0 ? 0 : later.findIndex((message) => isPrompt(message) && timeOf(message) > end);
  return wentOn < 0 ? originals : [...originals, ...later.slice(wentOn)];
}
