// OpenCode 2 has one record for each message, with its content inside. Here they are put into the shape of version 1,
// so that a session has the same events in both.
import { count, filled, type Json, object, objects, string } from "../json";
import type { Message } from "./session";

/** The upgrade adds this to a prompt in place of an attached file. */
const LOST_ATTACHMENT = /(?:^|\n\n)\[Attachment unavailable after migration: .*\]$/gm;

const errorOf = (error: Json): Json =>
  error.type === "aborted" ? { name: "MessageAbortedError" } : { name: error.type, data: error };

const textOf = (content: Json[]) => content.flatMap(({ text }) => string(text) ?? []).join("\n") || undefined;

function toolPart({ id, name, state: given, time: times }: Json): Json {
  const state = object(given);
  const time = object(times);
  const error = object(state.error);
  const content = objects(state.content);
  return {
    type: "tool",
    tool: name,
    callID: id,
    state: {
      ...state,
      output: state.status === "error" ? undefined : textOf(content),
      error: error.message,
      errorType: error.type,
      attachments: content.map(({ uri }) => ({ url: uri })),
      // Before `ran`, the model was still writing the call.
      time: { start: time.ran ?? time.created, end: time.completed },
    },
  };
}

const partOf = (item: Json): Json =>
  item.type === "tool" ? toolPart(item) : { ...item, time: { start: object(item.time).created } };

/** A command that the user ran with "!". */
function shellPart({ shellID, command, status, exit, output, time }: Json): Json {
  const content = [{ text: object(output).output }];
  const state = { status: status === "running" ? status : "completed", input: { command }, content };
  return toolPart({ id: shellID, name: "shell", time, state: { ...state, metadata: { exit: exit ?? null } } });
}

function promptParts({ text, files }: Json): Json[] {
  const attached = objects(files).map(({ mime, data, uri }) => ({
    type: "file",
    url: uri ?? `data:${string(mime) ?? ""};base64,${string(data) ?? ""}`,
  }));
  return [{ type: "text", text: string(text)?.replace(LOST_ATTACHMENT, "") }, ...attached];
}

type Body = Pick<Message, "info" | "parts">;

const fromUser = (parts: Json[]): Body => ({ info: { role: "user" }, parts });

function fromAssistant({ model, time, cost, tokens, error }: Json, parts: Json[], more: Json = {}): Body {
  const info = { role: "assistant", modelID: object(model).id, time, cost, tokens, ...more };
  return { info: error ? { ...info, error: errorOf(object(error)) } : info, parts };
}

function bodiesOf(record: Json, cwd: string | undefined, last: Message | undefined): Body[] {
  switch (record.type) {
    case "user":
      return [fromUser(promptParts(record))];
    case "assistant":
      return [fromAssistant(record, objects(record.content).map(partOf), { path: { cwd } })];
    case "shell":
      return [fromAssistant({}, [shellPart(record)], { path: { cwd } })];
    case "system":
    case "synthetic":
    case "skill":
      return [fromUser([{ type: "text", text: record.text, synthetic: true }])];
    case "compaction": {
      const summary = fromAssistant(record, [{ type: "text", text: record.summary }], { summary: true });
      return record.status === "completed" ? [fromUser([{ type: "compaction" }]), summary] : [summary];
    }
    case "idle": {
      // The end of a turn repeats an error that its last request has.
      const error = record.outcome === "interrupted" ? { type: "aborted" } : record.error;
      return error && !last?.info.error ? [fromAssistant({ error }, [])] : [];
    }
    case "agent-switched":
    case "model-switched":
    case "location-switched":
      return [];
    default:
      return [{ info: { role: record.type }, parts: [] }];
  }
}

const folderOf = (holder: unknown) => filled(object(object(holder).location).directory);
const isMove = ({ type }: Json) => type === "location-switched";

/** A session names only the folder that it is in now. Each move names the one before. */
export const firstFolder = (records: Json[], current: string | undefined): string | undefined =>
  folderOf(records.find(isMove)?.previous) ?? current;

export function messagesOfVersion2(records: Json[], currentFolder: string | undefined): Message[] {
  const messages: Message[] = [];
  let cwd = firstFolder(records, currentFolder);
  for (const [position, record] of records.entries()) {
    if (isMove(record)) cwd = folderOf(record) ?? cwd;
    const head = { id: filled(record.id) ?? String(position), created: count(object(record.time).created) };
    for (const body of bodiesOf(record, cwd, messages.at(-1))) messages.push({ ...head, ...body });
  }
  return messages;
}
