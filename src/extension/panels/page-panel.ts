import * as vscode from "vscode";
import type { Session } from "../../model/session";
import { textField } from "../../webview/messages";
import type { App } from "../app";
import { guarded } from "../guarded";
import { oneLine } from "../rows/wording";
import { pageHtml } from "./page-html";

export interface PageKind<FromView> {
  /** Its folder in src/webview. For it to outlast a reload, the manifest must activate on "onWebviewPanel:backstory.<name>". */
  name: string;
  title: string;
  /** The editor's find widget sees only what is drawn. */
  findsByItself?: boolean;
  /** Undefined for a message that the page should not have sent. */
  check: (message: unknown) => FromView | undefined;
}

interface PageHandlers<FromView> {
  /** The page has loaded, and is empty. A hidden panel is not kept alive, so this happens each time that it is shown. */
  onReady: () => unknown;
  onMessage: (message: FromView) => unknown;
  onClose: () => void;
}

const LONGEST_TAB_TITLE = 30;

export const tabTitle = ({ title }: Session): string => oneLine(title, LONGEST_TAB_TITLE);

const viewTypeOf = ({ name }: PageKind<unknown>) => `backstory.${name}`;

export const createPanel = (kind: PageKind<unknown>, column = vscode.ViewColumn.Active): vscode.WebviewPanel =>
  vscode.window.createWebviewPanel(viewTypeOf(kind), kind.title, column, {
    enableFindWidget: !kind.findsByItself,
  });

/** Hands over each panel of this kind that was open before the window reloaded, with what its page stored. */
export const onRestoredPanel = (
  app: App,
  kind: PageKind<unknown>,
  restore: (panel: vscode.WebviewPanel, state: unknown) => void,
): vscode.Disposable =>
  vscode.window.registerWebviewPanelSerializer(viewTypeOf(kind), {
    deserializeWebviewPanel: guarded(app, `restore the ${kind.name} panel`, restore),
  });

/** Loads a page into a new or restored panel, and carries its messages. */
export class PagePanel<ToView, FromView> implements vscode.Disposable {
  constructor(
    app: App,
    kind: PageKind<FromView>,
    readonly panel: vscode.WebviewPanel,
    handlers: PageHandlers<FromView>,
  ) {
    const { webview } = panel;
    const receive = (raw: unknown) => {
      if (textField(raw, "kind") === "ready") return handlers.onReady();
      const message = kind.check(raw);
      return message && handlers.onMessage(message);
    };
    const listener = webview.onDidReceiveMessage(guarded(app, `update the ${kind.name} panel`, receive));
    panel.onDidDispose(() => {
      listener.dispose();
      handlers.onClose();
    });

    // Set for a restored panel too, since an update moves the extension's folder.
    panel.iconPath = vscode.Uri.joinPath(app.context.extensionUri, "media", "timeline.svg");
    const folder = vscode.Uri.joinPath(app.context.extensionUri, "dist", "webview");
    const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    webview.html = pageHtml({
      title: kind.title,
      script: address(`${kind.name}.js`),
      styleSheet: address(`${kind.name}.css`),
      cspSource: webview.cspSource,
    });
  }

  async send(message: ToView): Promise<void> {
    await this.panel.webview.postMessage(message);
  }

  dispose(): void {
    this.panel.dispose();
  }
}
