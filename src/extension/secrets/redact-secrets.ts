import * as vscode from "vscode";
import type { SecretPlace } from "../../model/secrets";
import type { SessionFilter } from "../../model/session";
import { plural } from "../../report/format";
import { lines, paragraphs } from "../../report/joined";
import {
  bySecret,
  itOrThem,
  nameOfSecret,
  redactedText,
  redactionQuestion,
  rotateAdvice,
  spreadOf,
  whatRedactionDoes,
} from "../../report/secret-wording";
import type { App } from "../app";
import { notify } from "../notify";
import { oneLine } from "../rows/wording";
import { offerWithdrawal } from "../team/withdraw";

/** A dialog does not scroll. */
const MOST_NAMED = 8;

async function showFiles(files: readonly string[]): Promise<void> {
  const content = `${files.map((file) => oneLine(file, Infinity)).join("\n")}\n`;
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content }));
}

/** Asks first. */
export async function redactSecrets(app: App, filter: SessionFilter, places: SecretPlace[]): Promise<void> {
  const { service } = app;
  const secrets = bySecret(places);
  const named = lines(
    ...secrets.slice(0, MOST_NAMED).map((own) => `${oneLine(nameOfSecret(own[0]), 50)}: ${spreadOf(own)}`),
    secrets.length > MOST_NAMED && `and ${String(secrets.length - MOST_NAMED)} more`,
  );
  const detail = paragraphs(named, whatRedactionDoes(places));
  if (!(await vscode.window.showWarningMessage(redactionQuestion(places), { modal: true, detail }, "Redact"))) return;

  const ids = secrets.map(([{ secretId }]) => secretId);
  const progress = { location: vscode.ProgressLocation.Notification, title: "Redacting" };
  const {
    places: gone,
    originals,
    warnings,
  } = await vscode.window.withProgress(progress, () => service.redact(filter, ids));
  for (const warning of warnings) notify("warning", warning);
  if (originals.length === 0) {
    notify("info", `${redactedText(gone)} ${rotateAdvice(gone)}`);
  } else {
    const left = `The agents keep ${itOrThem(gone)} in ${plural(originals.length, "file")} of their own.`;
    notify("info", `${redactedText(gone)} ${left} ${rotateAdvice(gone)}`, { "Show Files": () => showFiles(originals) });
  }
  await offerWithdrawal(app, [...new Set(gone.map(({ sessionId }) => sessionId))]);
}
