import * as vscode from "vscode";
import { agentLabel } from "../model/agent-labels";
import { commandLine } from "../model/resumption";
import { terminalLine } from "../report/terminal-text";
import { byHand } from "../report/wording";
import type { App } from "./app";
import { notify } from "./notify";

const COPY = "Copy Command";

/** Opens a terminal that runs the session's own agent in its folder. What stands in the way is said first. */
export async function resume({ service }: App, sessionId: string): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    notify("warning", "Resuming starts an agent. Trust this workspace first.", {
      "Manage Workspace Trust": () => vscode.commands.executeCommand("workbench.trust.manage"),
    });
    return;
  }
  const [session, plan] = await Promise.all([service.requireSession(sessionId), service.resumption(sessionId)]);
  const { executable, args, startIn, concerns } = plan;
  if (concerns.length > 0) {
    const isOwnFolder = startIn === plan.cwd;
    const go = executable && startIn ? [isOwnFolder ? "Resume Anyway" : "Resume in Repository Root"] : [];
    const choice = await vscode.window.showWarningMessage(
      go.length > 0 ? "Resume this session?" : "This session cannot be resumed here.",
      { modal: true, detail: [...concerns, byHand(plan)].map(terminalLine).join("\n\n") },
      ...go.concat(COPY),
    );
    if (choice === COPY) await vscode.env.clipboard.writeText(commandLine(plan));
    if (choice === COPY || !choice) return;
  }
  // The agent is the terminal's own process, so no shell reads the arguments. A reload must not start it again.
  const name = agentLabel(session.agent);
  vscode.window
    .createTerminal({ name, cwd: startIn, shellPath: executable, shellArgs: args, isTransient: true })
    .show();
}
