// Copilot Chat's own log of a chat, in the events of Copilot CLI. It has the times of calls, but no output or tokens.
import path from "node:path";
import type { ToolCall } from "../../model/events";
import type { WholeFormat } from "../agent";
import { likelyFolder } from "../calls/likely-folder";
import { readEvent, writerOf } from "../copilot-cli/events";
import { freshState } from "../copilot-cli/state";
import { filled, object } from "../json";
import type { Files } from "../reading/bytes";
import { readAllLines } from "../reading/rows";
import { Recorder } from "../recorder";
import { foldersOf } from "./named-folders";
import { chatsOf, folderOf, workspaceFileOf } from "./storage";
import { describeCall, modelCallId, placeScripts } from "./tools";

const callsIn = ({ recorded }: Recorder) =>
  [...recorded.values()].flatMap(({ event }) => (event.kind === "tool" ? event : []));

function readSideLog(file: string, files: Files, cwd: string | undefined, out: Recorder): void {
  const state = { ...freshState(), cwd };
  readAllLines(file, files, out, (record) => {
    if (record.type === "session.start") out.meta.sessionId = filled(object(record.data).sessionId);
    readEvent(record, state, out, describeCall);
  });
  // Its "success" only says that the tool did not throw. A replacement or a command that failed has it too.
  for (const call of callsIn(out)) if (call.outcome === "ok") call.outcome = "unknown";
}

/** The calls in a chat's side log, by the model's ids for them. */
export function sideCallsOf(file: string, files: Files, cwd: string | undefined): Map<string, ToolCall> {
  const side = new Recorder();
  side.attempt(() => {
    readSideLog(file, files, cwd, side);
  });
  return new Map(callsIn(side).map((call) => [modelCallId(call.id), call]));
}

/** A side log is a session only where the chat itself is missing. That can change, so it is read whole. */
export const sideLogFormat: WholeFormat = {
  name: "vscode-chat-side-log",
  version: 1,
  owns: (relative) => /\/GitHub\.copilot-chat\/transcripts\/[^/]+\.jsonl$/i.test(relative),
  recognises: ({ records }, file) => writerOf(records, file) === "vscode",
  sideFiles: (file) => [workspaceFileOf(file), ...chatsOf(file)],
  isAppendOnly: () => true,

  read({ path: file, files }, out) {
    const { name } = path.parse(file);
    if (chatsOf(file).some((chat) => files.exists(chat))) {
      // The log is read only to count its damaged lines: the chat takes what it needs from it.
      readAllLines(file, files, out, () => undefined);
    } else {
      readSideLog(file, files, folderOf(file, files), out);
      out.meta.cwd ??= folderOf(file, files);
      placeScripts(out);
      // Only now, since a command must not be placed in a folder that is inferred.
      out.meta.cwd ??= likelyFolder(callsIn(out).flatMap(foldersOf));
    }
    out.meta.sessionId ??= name;
  },
};
