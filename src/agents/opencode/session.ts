// A session in the shape of version 1, whatever it was stored in. A fork copies it under new ids, so events are known by
// their time and content, and only by what the upgrade to version 2 keeps of them.
import { sumOf } from "../../model/collections";
import type { Note } from "../../model/events";
import { count, filled, type Json, object, string } from "../json";
import { digest, readRow } from "../reading/rows";
import type { Recorder } from "../recorder";
import { callOf, imagesOf } from "./calls";

export interface Message {
  id: string;
  created: number | undefined;
  info: Json;
  parts: Json[];
}

interface StoredSession {
  id: string;
  /** Another than `id` for a subagent. */
  top: string;
  info: Json;
  worktree: string | undefined;
  /** Where it began, which is another folder than its own if it was moved. */
  firstFolder?: string;
  /** The session that it is a fork of. Kilo Code forks a session's subagents along with it. */
  forkedFrom?: string;
  messages: Message[];
}

/** What the events of one message share. */
interface MessageContext {
  idOf(...what: unknown[]): string;
  timestamp: string | undefined;
  subagent: string | undefined;
}

/** Known, and of no use here: the tokens are also on the message, and the edits on their calls. */
const BOOKKEEPING = new Set(["step-start", "step-finish", "patch", "snapshot", "agent", "file"]);
const CONTENT = new Set(["text", "reasoning", "tool"]);
const PLACEHOLDER_TITLE = /^(?:New|Child) session - \d{4}-/;
const SAID_ON_REFUSING = /rejected permission .* feedback:\s*(\S[^]*)/;

function note(kind: Note["kind"], text: string, context: MessageContext, out: Recorder): void {
  out.add({ kind, id: context.idOf(kind, text), timestamp: context.timestamp, subagent: context.subagent, text });
}

const errorText = (error: Json) => filled(object(error.data).message) ?? filled(error.name) ?? "The request failed";

function readUser({ parts }: Message, context: MessageContext, out: Recorder): void {
  const typed: string[] = [];
  for (const part of parts) {
    const text = filled(part.text);
    if (part.type === "text") {
      if (text && (part.synthetic === true || part.ignored === true || context.subagent))
        note("context", text, context, out);
      else if (text) typed.push(text.trim());
    } else if (part.type === "compaction") note("compaction", "Conversation compacted", context, out);
    else if (part.type === "subtask") {
      const command = filled(part.command);
      note("command", command ? `/${command}` : (filled(part.prompt) ?? "Subtask"), context, out);
    } else if (!BOOKKEEPING.has(part.type as string)) out.unknownType(part.type);
  }
  const images = imagesOf(parts);
  if (context.subagent || (typed.length === 0 && !images)) return;
  const text = typed.join("\n\n");
  out.add({ kind: "prompt", id: context.idOf("prompt", text), timestamp: context.timestamp, text, images });
}

function costOf({ info, parts }: Message): number | undefined {
  // Kilo Code adds a subagent's cost to the message that started it, but not to that message's steps.
  const steps = parts.some(({ tool }) => tool === "task") ? parts.filter(({ type }) => type === "step-finish") : [];
  return steps.length > 0 ? sumOf(steps, (step) => count(step.cost) ?? 0) : count(info.cost);
}

function readUsage(message: Message, model: string | undefined, context: MessageContext, out: Recorder): void {
  const tokens = object(message.info.tokens);
  const input = count(tokens.input);
  const said = count(tokens.output);
  const reasoning = count(tokens.reasoning) ?? 0;
  const cacheRead = count(object(tokens.cache).read);
  const cacheWrite = count(object(tokens.cache).write);
  const withoutReasoning = (input ?? 0) + (said ?? 0) + (cacheRead ?? 0) + (cacheWrite ?? 0);
  // A message starts with zeros, and keeps them if its request never finished.
  if (withoutReasoning + reasoning === 0) return;
  // Some versions count reasoning in the output too. The total shows whether this one does.
  const output = said === undefined || tokens.total === withoutReasoning ? said : said + reasoning;
  const { timestamp, subagent } = context;
  const id = context.idOf("usage", input, said, cacheRead);
  const costUsd = costOf(message);
  out.add({ kind: "usage", id, timestamp, subagent, model, input, cacheRead, cacheWrite, output, costUsd });
}

function readAssistant(message: Message, context: MessageContext, out: Recorder): void {
  const { id: name, created, info } = message;
  const parts = message.parts.filter(({ type }) => !BOOKKEEPING.has(type as string));
  const { subagent } = context;
  const model = filled(info.modelID);
  const cwd = filled(object(info.path).cwd) ?? out.meta.cwd;
  const readPart = (part: Json, index: number) => {
    const start = count(object(part.time ?? object(part.state).time).start) ?? 0;
    const timestamp = (start >= (created ?? 0) ? out.time(start) : undefined) ?? context.timestamp;
    const text = filled(part.text);
    if (part.type === "tool") {
      const call = callOf(part, cwd);
      out.add({ ...call, id: context.idOf(index, part.callID), timestamp, subagent, model });
      const said = call.outcome === "rejected" ? SAID_ON_REFUSING.exec(call.output ?? "")?.[1] : undefined;
      if (said && !subagent) note("feedback", said, { ...context, timestamp }, out);
    } else if (part.type === "text" || part.type === "reasoning") {
      const kind = part.type === "text" ? "reply" : "thinking";
      if (text && (part.synthetic === true || (info.summary === true && kind === "reply"))) {
        note("context", text, context, out);
      } else if (text) out.add({ kind, id: context.idOf(index, text), timestamp, subagent, model, text });
    } else if (part.type === "retry") note("error", errorText(object(part.error)), context, out);
    else out.unknownType(part.type);
  };
  let index = 0;
  for (const part of parts) {
    readRow(out, name, () => {
      readPart(part, index);
    });
    if (CONTENT.has(part.type as string)) index++;
  }
  const end = { ...context, timestamp: out.time(object(info.time).completed) ?? context.timestamp };
  const error = object(info.error);
  if (error.name === "MessageAbortedError") note("interruption", "Interrupted", end, out);
  else if (info.error) note("error", errorText(error), end, out);
  readUsage(message, model, context, out);
}

function describe({ id, top, info, worktree, firstFolder, messages }: StoredSession, out: Recorder): void {
  const { meta } = out;
  const where = object(messages.find((message) => message.info.path)?.info.path);
  const title = filled(info.title);
  meta.sessionId = top;
  if (top !== id) meta.isSubagent = true;
  if (title && !PLACEHOLDER_TITLE.test(title)) meta.summary = title;
  const folder = filled(info.directory) ?? filled(where.cwd);
  meta.cwd = firstFolder ?? folder;
  const wasMoved = meta.cwd !== folder;
  if (wasMoved) meta.resumeCwd = folder;
  // Sessions outside any repository share one project, whose worktree says nothing of them.
  const root = filled(where.root) ?? (info.projectID === "global" || wasMoved ? undefined : worktree);
  if (root !== "/") meta.gitRoot = root;
  out.time(object(info.time).created);
}

/** Numbers in another form than OpenCode writes would give wrong dates and totals, with no other sign. */
function checkNumbers(messages: Message[], out: Recorder): void {
  if (messages.some(({ created = 0 }) => created > 1e9 && created < 1e10)) {
    out.warn("its times seem to be in seconds, and are read as milliseconds");
  }
  if (messages.some(({ info }) => Object.values(object(info.tokens)).some((value) => typeof value === "string"))) {
    out.warn("some of its token counts are no numbers, and are left out");
  }
}

export function readSession(session: StoredSession, out: Recorder): void {
  checkNumbers(session.messages, out);
  describe(session, out);
  const subagent = session.top === session.id ? undefined : session.id;
  const rewoundTo = string(object(session.info.revert).messageID);
  if (!subagent) out.meta.parentId = session.forkedFrom;
  const conversation = subagent && (session.forkedFrom ?? subagent);
  for (const message of session.messages) {
    const { role } = message.info;
    const idOf = (...what: unknown[]) => digest("opencode", conversation, message.created ?? message.id, ...what);
    const context = { idOf, timestamp: out.time(message.created), subagent };
    if (message.id === rewoundTo) note("rewind", "Rewound to here: what follows was undone", context, out);
    if (role === "user") readUser(message, context, out);
    else if (role === "assistant") readAssistant(message, context, out);
    else out.unknownType(role);
  }
}
