import { homedir } from "node:os";
import * as vscode from "vscode";
import { version } from "../../package.json";
import type { App } from "./app";
import { guarded } from "./guarded";

/** Also answers when reading fails, which is when it is most needed. */
export async function diagnose(app: App): Promise<void> {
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
  const { bugReport } = await import("../report/bug-report");
  const { appName, remoteName } = vscode.env;
  const content = bugReport(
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
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: "plaintext", content }));
  void vscode.window
    .showInformationMessage("This report names folders and files, and quotes no transcript.", "Copy Report")
    .then((choice) => choice && vscode.env.clipboard.writeText(content));
}
