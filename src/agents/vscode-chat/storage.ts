// How the files of one chat lie in an editor's storage.
import path from "node:path";
import { pathOfUri } from "../editors";
import { object } from "../json";
import type { Files } from "../reading/bytes";

/** The folder that holds what the editor keeps for the workspace of a chat or a side log. */
function storageOf(file: string): string {
  const folder = path.dirname(file);
  return path.join(folder, path.basename(folder).toLowerCase() === "transcripts" ? "../.." : "..");
}

export const workspaceFileOf = (file: string): string => path.join(storageOf(file), "workspace.json");

/** A workspace with several folders has none of its own. */
export const folderOf = (file: string, files: Files): string | undefined =>
  pathOfUri(object(files.sideJson(workspaceFileOf(file))).folder);

export const sideLogOf = (chat: string): string =>
  path.join(storageOf(chat), "GitHub.copilot-chat", "transcripts", `${path.parse(chat).name}.jsonl`);

/** Where the chat may be that a side log belongs to. */
export function chatsOf(sideLog: string): string[] {
  const stems = ["chatSessions", "../../globalStorage/emptyWindowChatSessions"].map((folder) =>
    path.join(storageOf(sideLog), folder, path.parse(sideLog).name),
  );
  return stems.flatMap((stem) => [`${stem}.jsonl`, `${stem}.json`]);
}
