import * as vscode from "vscode";
import { UserError } from "../../model/errors";
import { plural } from "../../report/format";
import { dotted } from "../../report/joined";
import type { Host, PickedFile, SessionAction } from "../../webview/timeline/messages";
import type { App } from "../app";
import { guarded } from "../guarded";
import { type Invocation, invoke } from "../invoke";
import { openFile } from "../file-tabs";
import { pickText } from "../rows/wording";
import { openWholeText } from "./whole-texts";

const COMMANDS = {
  resume: "backstory.resume",
  changes: "backstory.showChanges",
  analytics: "backstory.showSessionAnalytics",
  export: "backstory.exportSession",
  copy: "backstory.copySessionAsContext",
} as const satisfies Record<SessionAction, Invocation[0]>;

async function pickFile({ service }: App, sessionId: string): Promise<PickedFile | undefined> {
  const files = (await service.sessionFiles(sessionId)).sort((a, b) => b.edits - a.edits || b.reads - a.reads);
  if (files.length === 0)
    throw new UserError("This session read and edited no file, so there is none to filter by. Use Find instead.");
  const items = files.map((file) => ({
    label: pickText(file.label),
    description: dotted(file.edits > 0 && plural(file.edits, "edit"), file.reads > 0 && plural(file.reads, "read")),
    file: { path: file.path, label: file.label },
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Show only what was done to this file" }))?.file;
}

/** Answers a timeline page. What fails in a command is told to the user; what fails in a question, to the page. */
export function timelineHost(app: App, sessionId: string): Omit<Host, "takeTarget"> {
  const { service } = app;
  return {
    opening: ({ eventId }) => service.timelineOpening(sessionId, eventId),
    outline: ({ filter, revision }) => service.timelineOutline(sessionId, filter, revision),
    events: ({ eventIds, detail, findText }) => service.timelineEvents(sessionId, eventIds, detail, findText),
    find: ({ text, filter }) => service.timelineFind(sessionId, text, filter),
    async pickFile() {
      let picked: PickedFile | undefined;
      await guarded(app, "list the session's files", async () => (picked = await pickFile(app, sessionId)))();
      return picked;
    },
    openFile: guarded(app, "open the file", async ({ path, line }) => {
      const selection = line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
      await openFile(await service.locateFile(sessionId, path), { selection, preserveFocus: false });
    }),
    openText: guarded(app, "open the text", ({ eventId, part }) => openWholeText({ sessionId, eventId, part })),
    showEdit: ({ eventId, path }) => invoke("backstory.showChanges", { sessionId, eventId, path }),
    showCommit: ({ commit }) => invoke("backstory.showCommit", { sessionId, commit }),
    run: (action) => invoke(COMMANDS[action], { sessionId }),
  };
}
