import type { Ready } from "./messages";

interface Connection<FromView, State> {
  postMessage(message: FromView): void;
  getState(): State | undefined;
  /** Kept while the panel is hidden, and over a reload of the window. */
  setState(state: State): void;
}

declare function acquireVsCodeApi<FromView, State>(): Connection<FromView, State>;

/** Listens to the extension, then tells it that the page is ready. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- ToView names the protocol
export function connect<ToView, FromView, State>(receive: (message: ToView) => void): Connection<FromView, State> {
  const editor = acquireVsCodeApi<FromView | Ready, State>();
  addEventListener("message", (event: MessageEvent<ToView>) => {
    if (event.origin === origin) receive(event.data);
  });
  editor.postMessage({ kind: "ready" });
  return editor;
}
