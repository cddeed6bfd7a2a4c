// Records form a tree: the conversation branches at a rewind, and older versions keep subagents in the same file.
import { filled, type Json, list, object } from "../json";
import type { Recorder } from "../recorder";
import { idOf, type Envelope, readUser } from "./messages";

export interface Branches {
  /** The latest prompts: what each followed, its own id, and where its record is. */
  prompts: [parent: string | null, id: string, spans: number[]][];
  /** The latest records of subagents that have no id, each with the call that started it. */
  sidechains: [uuid: string, callId: string][];
  /** The latest calls that were linked to a subagent. */
  linked: string[];
}

const REMEMBERED = 200;

function remember<T>(latest: T[], item: T): void {
  if (latest.push(item) > REMEMBERED) latest.shift();
}

/** Whether a user's record is a turn of the main conversation that says what it follows. */
export const isTurn = (record: Json, { subagent }: Envelope): boolean =>
  record.parentUuid !== undefined &&
  subagent === undefined &&
  object(list(object(record.message).content)[0]).type !== "tool_result";

/** A turn that takes the place of an earlier prompt gets a note before it. */
export function readTurn(record: Json, envelope: Envelope, { prompts }: Branches, out: Recorder): void {
  const id = idOf(envelope, out);
  const parent = filled(record.parentUuid) ?? null;
  const isRepeat = prompts.some(([, known]) => known === id);
  const replaced = isRepeat ? undefined : prompts.findLast(([followed]) => followed === parent);
  if (replaced) {
    const noteId = `${id}#rewind`;
    out.add({
      kind: "rewind",
      id: noteId,
      timestamp: envelope.timestamp,
      text: "Conversation rewound to an earlier point",
    });
    // Reading the note back needs the replaced prompt's record as well as this one.
    out.recorded.get(noteId)?.spans.unshift(...replaced[2]);
  }
  readUser(record, envelope, out);
  const made = out.recorded.get(id) ?? out.recorded.get(`${id}#note`);
  const isTyped = made?.event.kind === "prompt" || made?.event.kind === "command";
  if (isTyped && !isRepeat) remember(prompts, [parent, id, made.spans]);
}

export function linkSubagent(callId: string, subagent: string, { linked }: Branches, out: Recorder): void {
  if (linked.includes(callId)) return;
  remember(linked, callId);
  const call = out.amendCall(callId);
  if (call?.toolKind === "subagent") call.spawned = subagent;
}

/** A subagent without an id is named after its call, which is known by the prompt that its first record repeats. */
export function sidechainOf(record: Json, branches: Branches, out: Recorder): string | undefined {
  let callId = branches.sidechains.findLast(([uuid]) => uuid === record.parentUuid)?.[1];
  if (record.parentUuid === null) {
    const { content } = object(record.message);
    const prompt = filled(content) ?? object(list(content)[0]).text;
    callId = out
      .save()
      .open.find(
        ([, { event }]) => event.toolKind === "subagent" && !event.spawned && object(event.input).prompt === prompt,
      )?.[0];
    if (callId) linkSubagent(callId, callId, branches, out);
  }
  const uuid = filled(record.uuid);
  if (callId && uuid) remember(branches.sidechains, [uuid, callId]);
  return callId;
}
