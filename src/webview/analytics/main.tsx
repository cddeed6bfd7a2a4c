import { render } from "preact";
import { AllSessionsLink, AnalyticsPage } from "../../report/analytics/analytics-page";
import { PicksContext, type Picks } from "../../report/page/choice";
import { Notice } from "../../report/page/notice";
import { connect } from "../connection";
import type { FromView, ToView } from "./messages";
import "../../report/page/page.css";
import "../../report/analytics/analytics.css";

interface State {
  sessionId?: string;
  picks: Picks;
}

const editor = connect<ToView, FromView, State>((message) => draw(message, editor.getState()?.picks ?? {}));

const show = (sessionId?: string) => editor.postMessage({ kind: "show", sessionId });

function draw(message: ToView, picks: Picks): void {
  editor.setState({ sessionId: message.sessionId, picks });
  const pick = (label: string, option: string) => draw(message, { ...picks, [label]: option });
  render(
    <PicksContext.Provider value={{ picks, pick }}>
      {message.kind === "report" ? (
        <AnalyticsPage report={message.report} show={show} />
      ) : (
        <Notice title="Analytics could not be shown">
          <p class="muted">{message.reason}</p>
          <p>{message.sessionId !== undefined && <AllSessionsLink show={show} />}</p>
        </Notice>
      )}
    </PicksContext.Provider>,
    document.body,
  );
}

render(
  <main class="muted" aria-busy="true">
    Loading…
  </main>,
  document.body,
);
