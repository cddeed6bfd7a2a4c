import path from "node:path";
import { userFolderOf } from "../../../src/agents/editors";
import { uuid } from "../../support/claude";
import { put } from "../../support/scratch";
import { CWD, EventLog, START } from "../copilot-cli/log";

export const uriOf = (file: string) => ({ scheme: "file", path: `${CWD}/${file}` });

export const part = (toolId: string, more = {}) => ({
  ...{ kind: "toolInvocationSerialized", toolId, toolCallId: uuid(toolId + JSON.stringify(more)) },
  ...{ isConfirmed: { type: 1 }, isComplete: true, ...more },
});

/** Writes these lines, one batch each. */
export const group = (file: string, ...lines: string[]) => ({
  ...{ kind: "textEditGroup", uri: uriOf(file), done: true },
  edits: lines.map((text, index) => [{ text, range: { startLineNumber: index + 1 } }]),
});

export const callId = (text: string, index = 0) => uuid(`${text}/${index}`);

/** Each of `calls` is [name, input, output]. */
export function request(text: string, response = [], calls = [], more = {}) {
  const idOf = (index: number) => `${callId(text, index)}__vscode-${index}`;
  const toolCalls = calls.map(([name, input], index) => ({ id: idOf(index), name, arguments: JSON.stringify(input) }));
  const results = calls.map(([, , text], index) => [
    idOf(index),
    { content: [{ value: { node: { children: [{ text }] } } }] },
  ]);
  const metadata = { toolCallRounds: [{ toolCalls }], toolCallResults: Object.fromEntries(results) };
  const basics = { requestId: `request_${uuid(text)}`, timestamp: START, modelId: "copilot/gpt-5" };
  return { ...basics, message: { text }, response, result: { metadata }, ...more };
}

export const chatOf = (name: string, requests, more = {}) => ({
  ...{ version: 3, responderUsername: "GitHub Copilot", sessionId: uuid(name), creationDate: START, requests, ...more },
});

function storageIn(home: string, hash = "a1") {
  const machine = { home, env: {}, platform: process.platform };
  const folder = path.join(userFolderOf("Code", machine), "workspaceStorage", hash);
  put(path.join(folder, "workspace.json"), JSON.stringify({ folder: `file://${CWD}` }));
  return folder;
}

export const saveDocument = (home: string, chat, hash?: string) =>
  put(path.join(storageIn(home, hash), "chatSessions", `${chat.sessionId}.json`), JSON.stringify(chat, null, 2));

export function saveLog(home: string, chat, ...entries) {
  const text = [{ kind: 0, v: chat }, ...entries].map((entry) => `${JSON.stringify(entry)}\n`).join("");
  return put(path.join(storageIn(home), "chatSessions", `${chat.sessionId}.jsonl`), text);
}

export const sideLog = (name: string) => new EventLog(name, { vscodeVersion: "1.119.0" });

export const saveSideLog = (home: string, log: EventLog) =>
  put(path.join(storageIn(home), "GitHub.copilot-chat/transcripts", `${log.id}.jsonl`), log.text);
