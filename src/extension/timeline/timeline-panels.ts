import { createBirpc } from "birpc";
import * as vscode from "vscode";
import type { Change } from "../../model/change";
import type { Session } from "../../model/session";
import type { TimelineTarget } from "../../model/timeline/answers";
import { textField } from "../../webview/messages";
import { checkEnvelope, type Envelope, type Host, type Page, rpcFormat } from "../../webview/timeline/messages";
import type { App } from "../app";
import { createPanel, onRestoredPanel, PagePanel, type PageKind, tabTitle } from "../panels/page-panel";
import { timelineHost } from "./timeline-host";
import { provideWholeTexts } from "./whole-texts";

const KIND: PageKind<Envelope> = { name: "timeline", title: "Timeline", check: checkEnvelope, findsByItself: true };

interface OpenTimeline {
  panel: vscode.WebviewPanel;
  tell(event: keyof Page): void;
  /** What to show, until the page has asked for it. */
  target?: TimelineTarget;
}

/** A panel for each session that is being read. The page keeps its own place, and asks for what it draws. */
export class TimelinePanels implements vscode.Disposable {
  private readonly open = new Map<string, OpenTimeline>();
  private readonly owned: vscode.Disposable;

  constructor(private readonly app: App) {
    this.owned = vscode.Disposable.from(
      provideWholeTexts(app),
      app.onDidChange((change) => this.refresh(change)),
      onRestoredPanel(app, KIND, (panel, state) => this.restore(panel, textField(state, "sessionId"))),
    );
  }

  /** The session whose timeline is the active tab. */
  get activeSession(): string | undefined {
    return [...this.open].find(([, { panel }]) => panel.active)?.[0];
  }

  show(target: TimelineTarget): void {
    const { sessionId } = target;
    const known = this.open.get(sessionId);
    const timeline = known ?? this.attach(createPanel(KIND), sessionId);
    timeline.target = target;
    known?.tell("retarget");
    known?.panel.reveal();
  }

  // The panels are left open: closing them here would keep them from coming back after a reload.
  dispose(): void {
    this.owned.dispose();
  }

  private refresh(change: Change): void {
    for (const [id, timeline] of this.open) {
      // A command's caller may have opened the timeline by the start of an id.
      const isIts = (changed: string) => changed.toLowerCase().startsWith(id.toLowerCase());
      if (change === "everything" || change.sessions.some(isIts)) timeline.tell("refresh");
    }
  }

  private restore(panel: vscode.WebviewPanel, sessionId: string | undefined): void {
    if (sessionId === undefined) return void panel.dispose();
    // A tab in the background is restored only when it is shown, and by then another may have been opened.
    const newer = this.open.get(sessionId);
    this.attach(panel, sessionId);
    newer?.panel.dispose();
  }

  private attach(panel: vscode.WebviewPanel, sessionId: string): OpenTimeline {
    let receive: (message: Envelope) => unknown = () => undefined;
    let isClosed = false;
    const page = new PagePanel<Envelope, Envelope>(this.app, KIND, panel, {
      onReady: () => undefined,
      onMessage: (message) => receive(message),
      onClose: () => {
        isClosed = true;
        if (this.open.get(sessionId)?.panel === panel) this.open.delete(sessionId);
      },
    });

    function titled<Answer extends { session: Session } | undefined>(answer: Answer): Answer {
      if (answer && !isClosed) panel.title = tabTitle(answer.session);
      return answer;
    }
    /** The tab of a session that was forgotten must not go on showing its title. */
    function untitled(error: unknown): never {
      if (!isClosed) panel.title = KIND.title;
      throw error;
    }
    const answers = timelineHost(this.app, sessionId);
    const host: Host = {
      ...answers,
      opening: (at) => answers.opening(at).then(titled, untitled),
      outline: (of) => answers.outline(of).then(titled, untitled),
      takeTarget() {
        const { target = { sessionId } } = timeline;
        timeline.target = undefined;
        return Promise.resolve(target);
      },
    };
    const rpc = createBirpc<Page, Host>(host, {
      ...rpcFormat,
      post: (message: Envelope) => (isClosed ? undefined : page.send(message)),
      on: (listener) => void (receive = listener),
    });
    // A hidden page is gone, and asks by itself when it is loaded again.
    const timeline: OpenTimeline = { panel, tell: (event) => void (panel.visible && rpc[event].asEvent()) };
    this.open.set(sessionId, timeline);
    return timeline;
  }
}
