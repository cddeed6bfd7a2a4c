import * as vscode from "vscode";
import { whyNoName } from "../../model/names";
import type { Session } from "../../model/session";
import { formatDateTime, plural } from "../../report/format";
import { terminalLine } from "../../report/terminal-text";
import type { App } from "../app";
import { invoke } from "../invoke";
import { notify } from "../notify";
import { oneLine } from "../rows/wording";
import { offerWithdrawal } from "../team/withdraw";

const LONGEST_QUOTED_TITLE = 60;

export async function renameSession({ service }: App, sessionId: string): Promise<void> {
  const { title } = await service.requireSession(sessionId);
  const name = await vscode.window.showInputBox({
    title: "Rename Session",
    value: title,
    placeHolder: "Session name",
    prompt: "An empty name brings back the session's own title.",
    validateInput: whyNoName,
  });
  if (name !== undefined && name !== title) await service.rename(sessionId, name);
}

export async function restoreSession({ service }: App, sessionId: string): Promise<void> {
  const { restored } = await service.restore(sessionId);
  notify(
    "info",
    restored.length > 0
      ? `Restored ${plural(restored.length, "file")}. Choose Resume Session to go on with it.`
      : "The session's files are still there, so it needs no restoring.",
  );
}

function forgetQuestion({ title, archived, isColleagues, author, machine }: Session): [string, detail: string] {
  const name = `"${terminalLine(title)}"`;
  if (isColleagues) {
    const hidden = `${name} is hidden from you for good, also after a fetch.`;
    return ["Forget this colleague's session?", `${hidden} It stays in git, and with everyone else.`];
  }
  const own = archived ? "The archive holds its only full copy." : "The agent's own transcript stays.";
  const rest = author ? "It stays in git." : machine ? "Your other machines forget it too." : own;
  return [
    "Forget this session for good?",
    `${name} is removed from the archive and the index, and is not read again. ${rest}`,
  ];
}

export async function forgetSession(app: App, sessionId: string): Promise<void> {
  const { service } = app;
  const session = await service.requireSession(sessionId);
  const [question, detail] = forgetQuestion(session);
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, "Forget"))) return;
  const forgotten = await service.forget([sessionId]);
  for (const id of forgotten.flatMap(({ sharedWith }) => sharedWith)) {
    const fork = await service.getSessionMetadata(id);
    if (!fork) continue;
    const name = `"${oneLine(fork.title, LONGEST_QUOTED_TITLE)}" (${formatDateTime(fork.modifiedTime)})`;
    notify("info", `Forgotten. Part of its conversation stays in ${name}, which is related to it by a fork.`, {
      "Open Timeline": () => invoke("backstory.openSession", { sessionId: id }),
      "Forget That Too…": () => invoke("backstory.forgetSession", { sessionId: id }),
    });
  }
  await offerWithdrawal(app, [session.id]);
}
