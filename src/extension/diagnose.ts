import { homedir } from "node:os";
import * as vscode from "vscode";
import { version } from "../../package.json";
import { bugReport } from "../report/bug-report";
import type { App } from "./app";
import { guarded } from "./guarded";
import { notify } from "./notify";

const SCHEME = "backstory-diagnosis";

/** Also answers when reading fails, which is when it is most needed. */
async function reportOf(app: App): Promise<string> {
  const diagnosis = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Diagnosing" },
    async () => {
      await guarded(app, "read transcripts", () => app.refresh(), { quiet: true })();
      return app.service.doctor().catch((error: unknown) => {
        app.log.error("Could not diagnose", error);
        return undefined;
      });
    },
  );
  const { appName, remoteName } = vscode.env;
  return bugReport(
    diagnosis,
    [
      ["Backstory", version],
      ["Editor", `${appName} ${vscode.version}${remoteName ? ", remote" : ""}`],
      ["System", `${process.platform} ${process.arch}, Node ${process.versions.node}`],
      ["Workspace", vscode.workspace.isTrusted ? "trusted" : "not trusted"],
      ["Reading", app.indexState.kind],
    ],
    homedir(),
  );
}

/** The report is a read-only document, so that closing it does not ask to save it. */
export const provideDiagnosis = (app: App): vscode.Disposable =>
  vscode.workspace.registerTextDocumentContentProvider(SCHEME, { provideTextDocumentContent: () => reportOf(app) });

export async function diagnose(): Promise<void> {
  // Editors keep a document's text, so each report has an address of its own.
  const uri = vscode.Uri.from({ scheme: SCHEME, path: "/Backstory Diagnosis", query: String(Date.now()) });
  const content = (await vscode.window.showTextDocument(uri, { preview: false })).document.getText();
  notify("info", "This report names folders and files, and quotes no transcript.", {
    "Copy Report": () => vscode.env.clipboard.writeText(content),
  });
}
