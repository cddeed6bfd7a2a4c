import * as vscode from "vscode";
import type { SecretPlace } from "../../model/secrets";
import type { SessionFilter } from "../../model/session";
import { plural } from "../../report/format";
import { lines, paragraphs } from "../../report/joined";
import {
  bySecret,
  nameOfSecret,
  redactedText,
  redactionQuestion,
  ROTATE,
  spreadOf,
  WHAT_REDACTION_DOES,
} from "../../report/secret-wording";
import type { App } from "../app";
import { notify } from "../notify";
import { oneLine } from "../rows/wording";

/** A dialog does not scroll. */
const MOST_NAMED = 8;

async function showFiles(files: readonly string[]): Promise<void> {
  const content = `${files.map((file) => oneLine(file, Infinity)).join("\n")}\n`;
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content }));
}

/** Asks first. */
export async function redactSecrets({ service }: App, filter: SessionFilter, places: SecretPlace[]): Promise<void> {
  const secrets = bySecret(places);
  const named = lines(
    ...secrets.slice(0, MOST_NAMED).map((own) => `${oneLine(nameOfSecret(own[0]), 50)}: ${spreadOf(own)}`),
    secrets.length > MOST_NAMED && `and ${String(secrets.length - MOST_NAMED)} more`,
  );
  const detail = paragraphs(named, WHAT_REDACTION_DOES);
  if (!(await vscode.window.showWarningMessage(redactionQuestion(places), { modal: true, detail }, "Redact"))) return;

  const ids = secrets.map(([{ secretId }]) => secretId);
  const progress = { location: vscode.ProgressLocation.Notification, title: "Redacting" };
  const redacted = await vscode.window.withProgress(progress, () => service.redact(filter, ids));
  const { originals, warnings } = redacted;
  for (const warning of warnings) notify("warning", warning);
  if (originals.length === 0) {
    notify("info", `${redactedText(redacted.places)} ${ROTATE}`);
    return;
  }
  const left = `The agents keep them in ${plural(originals.length, "file")} of their own.`;
  notify("info", `${redactedText(redacted.places)} ${left} ${ROTATE}`, { "Show Files": () => showFiles(originals) });
}
