import * as vscode from "vscode";
import { messageOf, UserError } from "../model/errors";
import type { App } from "./app";

const SHOW_LOG = "Show Log";
const DIAGNOSE = "Diagnose";

async function tell(app: Pick<App, "log">, doing: string, error: unknown): Promise<void> {
  // A notification turns "[text](command:…)" into a link, and a message may quote a transcript.
  const reason = messageOf(error).replaceAll("](", "] (");
  if (error instanceof UserError) return void vscode.window.showWarningMessage(reason);
  const choice = await vscode.window.showErrorMessage(`Backstory could not ${doing}: ${reason}`, SHOW_LOG, DIAGNOSE);
  if (choice === SHOW_LOG) app.log.show();
  else if (choice === DIAGNOSE) await vscode.commands.executeCommand("backstory.diagnose");
}

/**
 * Wraps a command, listener or message handler so that it never rejects. `doing` completes "Could not …".
 * Background work is `quiet`: its failures are only logged.
 */
export function guarded<Args extends unknown[]>(
  app: Pick<App, "log">,
  doing: string,
  run: (...args: Args) => unknown,
  { quiet = false } = {},
): (...args: Args) => Promise<void> {
  return async (...args) => {
    try {
      await run(...args);
    } catch (error) {
      if (error instanceof vscode.CancellationError) return;
      app.log.error(`Could not ${doing}`, error);
      if (!quiet) void tell(app, doing, error);
    }
  };
}
