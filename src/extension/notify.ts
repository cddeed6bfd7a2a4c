import * as vscode from "vscode";

/** Each button's label, and what it does. */
export type Buttons = Record<string, () => unknown>;

const SHOW = { info: "showInformationMessage", warning: "showWarningMessage", error: "showErrorMessage" } as const;

export const openSetting = (id: string): Buttons => ({
  "Open Setting": () => vscode.commands.executeCommand("workbench.action.openSettings", id),
});

/** Shows a notification, without waiting for it. One with no button is cut to a line, so each has at least OK. */
export function notify(level: keyof typeof SHOW, text: string, buttons: Buttons = { OK: () => undefined }): void {
  // A notification turns "[text](command:…)" into a link, and a message may quote a transcript.
  const shown = vscode.window[SHOW[level]](text.replaceAll("](", "] ("), ...Object.keys(buttons));
  void shown.then((choice) => choice && buttons[choice]?.());
}
