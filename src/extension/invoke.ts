import * as vscode from "vscode";
import type { Invocation } from "./commands";

/** Runs one of Backstory's commands, with its arguments checked. The command reports its own failure. */
export async function invoke(...[id, ...args]: Invocation): Promise<void> {
  await vscode.commands.executeCommand(id, ...args);
}
