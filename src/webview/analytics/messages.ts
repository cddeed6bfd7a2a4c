import { SPEND_DIMENSIONS } from "../../model/analytics/insights";
import {
  type AnalyticsReport,
  isDay,
  type Action,
  type LessonsState,
  type Query,
  SPANS,
  type SurvivalState,
} from "../../report/analytics/analytics-report";
import { textField } from "../messages";

/** Each says which query it answers. */
export type ToView = { query: Query } & (
  | { kind: "report"; report: AnalyticsReport }
  | { kind: "survival"; survival: SurvivalState }
  | { kind: "lessons"; lessons: LessonsState }
  | { kind: "failed"; reason: string }
);

export type FromView = Action;

function dayField(value: unknown, name: string): string | undefined {
  const day = textField(value, name);
  return day !== undefined && isDay(day) ? day : undefined;
}

/** Of a message, or of the state that the page stored. */
export function queryOf(holder: unknown): Query {
  const query: unknown = Reflect.get(Object(holder) as object, "query");
  const span = Object.keys(SPANS).find((name) => name === textField(query, "since"));
  return {
    sessionId: textField(query, "sessionId"),
    scope: textField(query, "scope") === "all" ? "all" : undefined,
    since: span ?? dayField(query, "since"),
    until: dayField(query, "until"),
    agent: textField(query, "agent"),
    author: textField(query, "author"),
    model: textField(query, "model"),
    branch: textField(query, "branch"),
  };
}

const keyOf = (query: Query) => JSON.stringify(queryOf({ query }));

export const isSameQuery = (a: Query, b: Query): boolean => keyOf(a) === keyOf(b);

export function checkFromView(message: unknown): FromView | undefined {
  const kind = textField(message, "kind");
  const sessionId = textField(message, "sessionId");
  const path = textField(message, "path");
  const text = textField(message, "text");
  if (kind === "copy" && text) return { kind, text };
  if (kind === "show") return { kind, query: queryOf(message) };
  if (kind === "pickSession") return { kind };
  if (kind === "open" && sessionId) return { kind, sessionId, eventId: textField(message, "eventId") };
  if (kind === "file" && path) return { kind, path };
  if (kind !== "sessions") return undefined;
  return {
    kind,
    title: textField(message, "title") ?? "",
    dimension: SPEND_DIMENSIONS.find((name) => name === textField(message, "dimension")),
    key: textField(message, "key"),
    since: dayField(message, "since"),
    until: dayField(message, "until"),
  };
}
