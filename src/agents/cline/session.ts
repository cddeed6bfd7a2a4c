// The format of the CLI, and of the extension from version 4.
import path from "node:path";
import type { ToolCall } from "../../model/events";
import { withoutCredentials } from "../../model/remotes";
import { oneLine } from "../../model/text";
import type { WholeFormat } from "../agent";
import { filled, isoTime, type Json, object, objects, parseDocument, string } from "../json";
import { checkVersion } from "../reading/unread";
import { digest, readRow } from "../reading/rows";
import { identity, type Recorder } from "../recorder";
import { describeCall } from "./calls";
import { addResult, blocksOf, imagesOf } from "./results";
import { spentInMessage } from "./usage";

interface Base {
  id: string;
  timestamp: string | undefined;
  subagent: string | undefined;
}

const NEWEST_VERSION = 1;
const SUFFIX = /(?:\.messages)?\.json$/i;
const WRAPPED = /<(user_input|user_command|task)\b[^>]*>([^]*)<\/\1>/;
const INJECTED = /^\s*(?:<(?:mode_notice|environment_details|file_content|hook_context|system-reminder)\b|\[SYSTEM\])/;
const CARRIED_OVER = "Warning: this is a legacy conversation";
const LONGEST_TITLE = 500;
const KNOWN_BLOCKS = new Set<unknown>("text thinking redacted_thinking image file tool_use tool_result".split(" "));

/** A session's manifest is named after its folder, which also holds the messages of its subagents. */
function manifestsOf(file: string): string[] {
  const folder = path.dirname(file);
  return [...new Set([file.replace(SUFFIX, ".json"), path.join(folder, `${path.basename(folder)}.json`)])];
}

function typedIn(text: string): string {
  const wrapped = /^\s*<(?:user_|task>|mode_notice)/.test(text) ? WRAPPED.exec(text)?.[2] : undefined;
  return (wrapped ?? (INJECTED.test(text) ? "" : text)).trim();
}

function readUser(message: Json, base: Base, out: Recorder): void {
  const blocks = blocksOf(message.content);
  for (const block of blocks) {
    const call = block.type === "tool_result" && out.answerCall(string(block.tool_use_id) ?? "", base.timestamp);
    if (call) addResult(call, block);
  }
  const texts = blocks.flatMap(({ text }) => filled(text) ?? []);
  if (object(message.metadata).kind === "compaction_summary") {
    out.add({ ...base, kind: "compaction", text: texts.join("\n\n") });
    return;
  }
  const typed = texts.map((text) => (base.subagent === undefined ? typedIn(text) : ""));
  const text = typed.filter(Boolean).join("\n\n");
  const images = imagesOf(blocks);
  if (text || (images && base.subagent === undefined)) out.add({ ...base, kind: "prompt", text, images });
  const attached = blocks.flatMap((block) =>
    block.type === "file" ? `${string(block.path) ?? ""}\n${string(block.content) ?? ""}` : [],
  );
  const context = [...texts.filter((_, index) => !typed[index]), ...attached].join("\n\n");
  if (context) out.add({ ...base, id: `${base.id}#context`, kind: "context", text: context });
}

/** A subagent's id is not in its parent's messages. Its task is in both files, so it is named after that. */
const subagentFor = (task: string | undefined) => task && `agent_${digest(task.trim()).slice(0, 10)}`;

function readAssistant(message: Json, base: Base, out: Recorder): void {
  const model = filled(object(message.modelInfo).id);
  const spent = spentInMessage(object(message.metrics));
  if (spent) out.add({ ...base, kind: "usage", id: `${base.id}#usage`, model, ...spent });
  for (const [index, block] of blocksOf(message.content).entries()) {
    const own = { ...base, id: `${base.id}#${String(index)}`, model };
    const text = filled(block.text ?? block.thinking);
    if (block.type === "tool_use") {
      const name = filled(block.name) ?? "unknown";
      const input = block.input;
      const described = describeCall(name, input, out.meta.cwd);
      const call: ToolCall = { ...own, kind: "tool", name, input, outcome: "unknown", ...described };
      if (name === "spawn_agent") call.spawned = subagentFor(filled(object(input).task));
      out.openCall(filled(block.id) ?? own.id, call);
    } else if (text) out.add({ ...own, kind: block.type === "thinking" ? "thinking" : "reply", text });
  }
}

function readMessages(messages: Json[], subagent: string | undefined, out: Recorder): void {
  // Ids are short. A fork keeps the times, so a message's own, or else the next one, tells them apart.
  const times: (string | undefined)[] = [];
  for (let at = messages.length - 1; at >= 0; at--) times[at] = isoTime(messages[at]?.ts) ?? times[at + 1];
  for (const [index, message] of messages.entries()) {
    const id = identity(filled(message.id) ?? String(index), times[index] ?? out.meta.sessionId);
    const base = { id, timestamp: out.time(message.ts), subagent };
    out.stats.totalLines++;
    readRow(out, `message ${String(index + 1)}`, () => {
      for (const { type } of blocksOf(message.content)) if (!KNOWN_BLOCKS.has(type)) out.unknownType(type);
      if (message.role === "user") readUser(message, base, out);
      else if (message.role === "assistant") readAssistant(message, base, out);
      else out.unknownType(message.role);
    });
  }
}

/**
 * A classic task that is resumed becomes a session with the same id, which begins with a copy of the task's conversation
 * and totals. The task's own files stay and say more, so only what follows the copy is read.
 */
function withoutCarriedOver(messages: Json[], metadata: Json): Json[] {
  const notice = messages.findIndex(
    ({ role, content }) =>
      role === "user" && blocksOf(content).some(({ text }) => string(text)?.startsWith(CARRIED_OVER)),
  );
  if (notice >= 0) return messages.slice(notice + 1);
  if (metadata.migratedFromLegacyTask !== true) return messages;
  // The first versions added no notice. Copied messages have no times.
  const own = messages.findIndex(({ ts }) => ts !== undefined);
  return own < 0 ? [] : messages.slice(own);
}

/** Until the person changes it, the title is the start of the first prompt. */
function givenName(title: string | undefined, out: Recorder): string | undefined {
  const start = oneLine(title?.replace(/(?: \(fork\))+$/, "") ?? "", LONGEST_TITLE).replace(/(?:\.\.\.|…)$/, "");
  for (const { event } of out.recorded.values()) {
    if (event.kind === "prompt") return oneLine(event.text, LONGEST_TITLE).startsWith(start) ? undefined : title;
  }
  return title;
}

export const sessionFormat: WholeFormat = {
  name: "cline",
  version: 1,
  owns: (relative) => /\.messages\.json$/i.test(relative),
  recognises: ({ text }, file) =>
    // A tool that rewrote the file may have put the messages first.
    (/\.messages\.json$/i.test(file) && /^\s*\{/.test(text) && /"modelInfo"\s*:|"<user_input mode=/.test(text)) ||
    /^\s*\{(?=[^[]*"agent"\s*:\s*"(?:lead|subagent|teammate)")(?=[^{]*"version"\s*:)[^[]*"messages"\s*:/.test(text),
  sideFiles: manifestsOf,

  read({ path: file, files }, out) {
    const { meta } = out;
    const document = object(parseDocument(files.text(file)));
    checkVersion(out, document.version, NEWEST_VERSION);
    const manifests = manifestsOf(file).map((side) => object(files.sideJson(side)));
    const manifest = manifests.find(({ session_id }) => filled(session_id)) ?? {};
    const stem = path.basename(file).replace(SUFFIX, "");
    const isSubagent = document.agent === "subagent" || document.agent === "teammate";
    const ownId = filled(document.sessionId);
    // A subagent's id is its session's, two underscores and its own.
    meta.sessionId = isSubagent
      ? (ownId?.match(/^(.+?)__/)?.[1] ?? path.basename(path.dirname(file)))
      : (ownId ?? filled(manifest.session_id) ?? stem);
    meta.cwd =
      filled(manifest.cwd) ??
      filled(manifest.workspace_root) ??
      /^\d\. Working Directory: (.+)/m.exec(string(document.system_prompt) ?? "")?.[1];
    const metadata = object(manifest.metadata);
    const all = objects(document.messages);
    const messages = withoutCarriedOver(all, metadata);
    const task = document.agent === "subagent" ? filled(blocksOf(all[0]?.content)[0]?.text) : undefined;
    readMessages(messages, isSubagent ? (subagentFor(task) ?? stem) : undefined, out);
    if (isSubagent) {
      meta.isSubagent = true;
      return;
    }
    out.time(manifest.started_at);
    out.time(manifest.ended_at);
    const remote = filled(object(metadata.git).url);
    meta.remote = remote && withoutCredentials(remote);
    meta.branch = filled(object(metadata.git).branch);
    meta.parentId = filled(object(metadata.fork).forkedFromSessionId);
    // A task has no name, and its title is its first prompt.
    if (messages.length === all.length) meta.name = givenName(filled(metadata.title), out);
  },
};
