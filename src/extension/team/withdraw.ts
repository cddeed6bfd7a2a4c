import * as vscode from "vscode";
import type { SharedPlace } from "../../model/team";
import { plural } from "../../report/format";
import { paragraphs } from "../../report/joined";
import { NOT_TAKEN_BACK, sharedText } from "../../report/team-wording";
import { terminalLine } from "../../report/terminal-text";
import type { App } from "../app";
import { notify } from "../notify";
import { withRemote } from "./with-remote";

const WITHDRAW = "Withdraw";

async function askAndWithdraw(app: App, places: SharedPlace[], question: string, situation: string): Promise<void> {
  const does = "Withdrawing rewrites your ref there, and its history.";
  const detail = paragraphs(`${terminalLine(situation)} ${does}`, NOT_TAKEN_BACK);
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, WITHDRAW))) return;
  const { sessions } = await withRemote(app, "Withdrawing", (service) => service.withdraw(places));
  notify("info", `Withdrew ${plural(sessions.length, "session")}.`);
}

/** Asks first. */
export function withdraw(app: App, places: SharedPlace[]): Promise<void> {
  const count = new Set(places.map(({ id }) => id)).size;
  return askAndWithdraw(app, places, `Withdraw ${plural(count, "session")}?`, `${sharedText(places)}.`);
}

/** For sessions that were just forgotten or redacted, which changes no remote. */
export async function offerWithdrawal(app: App, ids: string[]): Promise<void> {
  const places = await app.service.sharedPlaces(ids);
  if (places.length === 0) return;
  const situation = `${sharedText(places)}, where nothing has changed.`;
  await askAndWithdraw(app, places, "Also withdraw what you shared?", situation);
}
