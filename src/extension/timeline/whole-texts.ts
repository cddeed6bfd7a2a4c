import * as vscode from "vscode";
import { withoutEscapes } from "../../model/text";
import type { TextPart } from "../../model/timeline/shown-event";
import type { App } from "../app";

const SCHEME = "backstory-text";

interface TextAddress {
  sessionId: string;
  eventId: string;
  part: TextPart;
}

/** Serves what a timeline cuts, whole, as a read-only document. */
export const provideWholeTexts = (app: App): vscode.Disposable =>
  vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent({ query }) {
      const { sessionId, eventId, part } = JSON.parse(query) as TextAddress;
      return withoutEscapes(await app.service.timelineText(sessionId, eventId, part));
    },
  });

export async function openWholeText(address: TextAddress): Promise<void> {
  const path = `/${address.part}-${address.eventId}.txt`;
  // Not openTextDocument, which refuses a text of 50 MB.
  await vscode.commands.executeCommand(
    "vscode.open",
    vscode.Uri.from({ scheme: SCHEME, path, query: JSON.stringify(address) }),
  );
}
