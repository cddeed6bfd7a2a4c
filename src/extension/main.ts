import * as vscode from "vscode";
import type { RemoteService } from "../service/rpc";
import { registerChatTools } from "./agent-tools/chat-tools";
import { copyLinesContext, copySessionContext } from "./agent-tools/copy-context";
import { AnalyticsPanel } from "./analytics/analytics-panel";
import { forgetSession, restoreSession, startArchive } from "./archive";
import { DocumentBlames } from "./blame/document-blames";
import { EditorBlame } from "./blame/editor-blame";
import { ChangesEditors } from "./changes/changes-editors";
import { commandTable } from "./commands";
import { diagnose } from "./diagnose";
import { exportSession } from "./export/export-session";
import { FileHistoryView } from "./file-history/file-history-view";
import { guarded } from "./guarded";
import { ExplorerBadges } from "./live/explorer-badges";
import { openFile } from "./open-file";
import { ChangesBySessionView } from "./pending-changes/changes-view";
import { resume } from "./resume";
import { searchSessions } from "./search/search-pick";
import { renameSession } from "./sessions/rename-session";
import { SessionScope } from "./sessions/session-scope";
import { SessionsView } from "./sessions/sessions-view";
import { TimelinePanels } from "./timeline/timeline-panels";
import { WindowApp } from "./window-app";

/** Only wires: the views appear at once and fill in. */
export function activate(context: vscode.ExtensionContext): RemoteService {
  const app = new WindowApp(context);
  const scope = new SessionScope(app);
  const sessions = new SessionsView(app, scope);
  const blames = new DocumentBlames(app);
  const blame = new EditorBlame(app, blames);
  const fileHistory = new FileHistoryView(app, blames);
  const analytics = new AnalyticsPanel(app);
  const timelines = new TimelinePanels(app);
  const changes = new ChangesEditors(app);
  const bySession = new ChangesBySessionView(app);
  context.subscriptions.push(
    startArchive(app),
    blame,
    blames,
    sessions,
    scope,
    fileHistory,
    analytics,
    timelines,
    changes,
    bySession,
    new ExplorerBadges(app),
    ...registerChatTools(app),
    app,
  );

  const commands = commandTable({
    app,
    scope,
    sessions,
    fileHistory,
    blame,
    analytics,
    timelines,
    changes,
    bySession,
    openFile,
    exportSession,
    searchSessions,
    renameSession,
    restoreSession,
    forgetSession,
    copySessionContext,
    copyLinesContext,
    resume,
    diagnose,
  });
  for (const [id, { doing, run }] of Object.entries(commands)) {
    context.subscriptions.push(vscode.commands.registerCommand(id, guarded<never[]>(app, doing, run)));
  }

  void app.refreshQuietly();
  return app.api;
}
