import type * as vscode from "vscode";
import type { RemoteService } from "../service/process/rpc";
import { registerChatTools } from "./agent-tools/chat-tools";
import { startArchive } from "./archive";
import { registerCommands } from "./commands";
import { provideDiagnosis } from "./diagnose";
import { createFeatures } from "./features";
import { reportBadSettings } from "./settings";
import { followSyncFolder } from "./sync-folder";
import { followAutoFetch } from "./team/fetch";
import { WindowApp } from "./window-app";

/** Only wires: the views appear at once and fill in. */
export function activate(context: vscode.ExtensionContext): RemoteService {
  const app = new WindowApp(context);
  const features = createFeatures(app);
  context.subscriptions.push(
    ...Object.values(features),
    ...registerCommands(app, features),
    ...registerChatTools(app),
    provideDiagnosis(app),
    startArchive(app),
    followSyncFolder(app),
    followAutoFetch(app),
    reportBadSettings(app.log),
    app,
  );
  void app.refreshQuietly();
  return app.api;
}
