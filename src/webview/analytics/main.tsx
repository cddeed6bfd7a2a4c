import { render } from "preact";
import { isReversed } from "../../model/session";
import { AllSessionsLink, AnalyticsPage } from "../../report/analytics/analytics-page";
import type { Action, Query } from "../../report/analytics/analytics-report";
import { DispatchContext } from "../../report/analytics/links";
import { PicksContext, type Picks } from "../../report/page/choice";
import { Notice } from "../../report/page/notice";
import { connect } from "../connection";
import { type FromView, isSameQuery, queryOf, type ToView } from "./messages";
import "../../report/page/page.css";
import "../../report/analytics/analytics.css";
import "../../report/analytics/charts.css";
import "../../report/analytics/lessons.css";

interface State {
  query: Query;
  picks: Picks;
  scrolled: number;
}

const editor = connect<ToView, FromView, State>(receive);
const state: State = { picks: {}, scrolled: 0, ...editor.getState(), query: queryOf(editor.getState()) };
let answer: Exclude<ToView, { kind: "survival" | "lessons" }> | undefined;
let lasted: Extract<ToView, { kind: "survival" }> | undefined;
let learnt: Extract<ToView, { kind: "lessons" }> | undefined;
/** Dates in the wrong order stay in the filters to be put right. They are not asked about, and not stored. */
let refused: Query | undefined;

function remember(change: Partial<State>): void {
  editor.setState(Object.assign(state, change));
}

function receive(message: ToView): void {
  const isReturning = !answer && isSameQuery(message.query, state.query);
  if (message.kind === "survival") {
    lasted = message;
  } else if (message.kind === "lessons") {
    learnt = message;
  } else {
    answer = message;
    remember({ query: message.query });
  }
  draw();
  if (isReturning && answer) scrollTo(0, state.scrolled);
}

function dispatch(action: Action): void {
  if (action.kind !== "show") {
    editor.postMessage(action);
    return;
  }
  refused = isReversed(action.query) ? action.query : undefined;
  if (!refused) {
    editor.postMessage(action);
    remember({ query: action.query });
  }
  draw();
}

function pick(label: string, option: string): void {
  remember({ picks: { ...state.picks, [label]: option } });
  draw();
}

function content() {
  const { query } = state;
  if (!answer) {
    return (
      <main class="muted" aria-busy="true">
        Loading…
      </main>
    );
  }
  if (answer.kind === "failed") {
    return (
      <Notice title="Analytics could not be shown">
        <p class="muted">{answer.reason}</p>
        <p>
          <AllSessionsLink query={{}} />
        </p>
      </Notice>
    );
  }
  const survival = lasted && isSameQuery(lasted.query, answer.query) ? lasted.survival : { kind: "working" as const };
  const lessons = learnt && isSameQuery(learnt.query, answer.query) ? learnt.lessons : undefined;
  const isBusy = !isSameQuery(query, answer.query);
  return (
    <AnalyticsPage
      query={refused ?? query}
      report={answer.report}
      survival={survival}
      lessons={lessons}
      isBusy={isBusy}
    />
  );
}

function draw(): void {
  render(
    <PicksContext.Provider value={{ picks: state.picks, pick }}>
      <DispatchContext.Provider value={dispatch}>{content()}</DispatchContext.Provider>
    </PicksContext.Provider>,
    document.body,
  );
}

addEventListener("scroll", () => answer && remember({ scrolled: scrollY }));
draw();
