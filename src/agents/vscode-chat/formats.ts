import path from "node:path";
import { withoutCredentials } from "../../model/remotes";
import type { WholeFormat } from "../agent";
import { pathOfUri } from "../editors";
import { filled, isObject, type Json, object, objects, parseDocument, scalar } from "../json";
import type { Files } from "../reading/bytes";
import { readAllLines } from "../reading/rows";
import { checkVersion } from "../reading/unread";
import type { Recorder } from "../recorder";
import { mutate, Mutation } from "./mutations";
import { readRequest } from "./request";
import { sideCallsOf } from "./side-log";
import { folderOf, sideLogOf, workspaceFileOf } from "./storage";
import { placeScripts } from "./tools";

const NEWEST_VERSION = 3;

function readChat(chat: Json, file: string, files: Files, out: Recorder): void {
  const { meta } = out;
  checkVersion(out, chat.version, NEWEST_VERSION);
  const repo = object(chat.repoData);
  const remote = filled(repo.remoteUrl);
  meta.sessionId = filled(chat.sessionId) ?? path.parse(file).name;
  meta.name = filled(chat.customTitle);
  meta.summary = filled(chat.computedTitle);
  meta.cwd = pathOfUri(chat.workingDirectory) ?? folderOf(file, files);
  meta.remote = remote && withoutCredentials(remote);
  meta.branch = filled(repo.localBranch);
  meta.commit = filled(repo.localHeadCommit);
  out.time(chat.creationDate);
  out.time(chat.lastMessageDate);
  const sideCalls = sideCallsOf(sideLogOf(file), files, meta.cwd);
  for (const [position, request] of objects(chat.requests).entries()) {
    out.attempt(() => {
      readRequest(request, position, sideCalls, out);
    });
  }
  placeScripts(out);
}

const CHAT = /^(?:workspaceStorage\/[^/]+\/chatSessions|globalStorage\/emptyWindowChatSessions)\/[^/]+\.jsonl?$/i;
const sideFiles = (file: string) => [workspaceFileOf(file), sideLogOf(file)];
const isChat = (value: unknown): value is Json => isObject(value) && Array.isArray(value.requests);

/** Any entry can change any earlier part of the chat, so the log is replayed whole. */
export const mutationLogFormat: WholeFormat = {
  name: "vscode-chat-log",
  version: 1,
  owns: (relative) => CHAT.test(relative) && /l$/i.test(relative),
  recognises: ({ records }) => records.some(({ kind, v }) => kind === Mutation.replace && isChat(v)),
  sideFiles,

  read({ path: file, files }, out) {
    let chat: Json | undefined;
    readAllLines(file, files, out, (entry) => {
      if (!Object.values<unknown>(Mutation).includes(entry.kind)) out.unknownType(`kind ${String(scalar(entry.kind))}`);
      else if (entry.kind !== Mutation.replace) mutate((chat ??= {}), entry);
      else if (isObject(entry.v)) chat = entry.v;
    });
    if (!chat && out.stats.skippedLines > 0) throw new Error("its first entry is not whole");
    readChat(chat ?? {}, file, files, out);
  },
};

const logOf = (document: string) => document.replace(/\.json$/i, ".jsonl");

export const documentFormat: WholeFormat = {
  name: "vscode-chat",
  version: 1,
  owns: (relative) => CHAT.test(relative) && /n$/i.test(relative),
  recognises: ({ text }) =>
    /^\s*\{(?!\s*"(?:kind|type)")/.test(text) &&
    /"requests"\s*:\s*\[/.test(text) &&
    /"(?:requesterUsername|responderUsername)"\s*:|"requestId"\s*:\s*"request_/.test(text),
  sideFiles,
  replacedBy: logOf,

  read({ path: file, files }, out) {
    // In a folder that the user named, a scan cannot tell that the log has taken over.
    if (logOf(file) !== file && files.exists(logOf(file))) {
      out.meta.sessionId = path.parse(file).name;
      return;
    }
    const chat: unknown = parseDocument(files.text(file));
    if (!isChat(chat)) throw new Error("not a chat");
    readChat(chat, file, files, out);
  },
};
