import { stringify } from "csv-stringify/sync";
import type { Breakdown } from "../../model/analytics/insights";
import { TOKEN_KINDS } from "../../model/facts";
import { terminalLine } from "../terminal-text";

type Columns = Record<string, string>;

const sameNames = (...names: string[]): Columns => Object.fromEntries(names.map((name) => [name, name]));
const perKind = (field: string, suffix: string): Columns =>
  Object.fromEntries(TOKEN_KINDS.map((kind) => [`${field}.${kind}`, kind + suffix]));

const LASTED = ["written", "surviving", "notOnThisBranch", "share", "costPerSurvivingLine"];

/** For each field of a row, its heading. */
function columnsOf(by: Breakdown | "tool" | "file", withSurvival: boolean): Columns {
  if (by === "tool") return { name: by, ...sameNames("calls", "errors", "medianMs", "p95Ms", "maxMs") };
  if (by === "file") {
    const counts = ["sessionCount", "edits", "reads", "failedEdits", "rejectedEdits", "repeatedEdits", "repeatedReads"];
    return { label: by, ...sameNames("path", ...counts) };
  }
  return {
    key: by,
    ...(by === "session" && { label: "title" }),
    ...((by === "author" || by === "pr") && { label: "name" }),
    ...sameNames("sessionCount", "promptCount", "toolCalls"),
    ...perKind("tokens", "Tokens"),
    ...sameNames("cacheHitRate", "costUsd"),
    ...perKind("costs", "Usd"),
    ...sameNames("unpricedTokens", "sessionsWithoutTokens"),
    ...(withSurvival && Object.fromEntries(LASTED.map((name) => [`lasted.${name}`, name]))),
    ...sameNames("recordedCostUsd", "isCostPartial", "sessionsWithPartialTokens"),
  };
}

/** What is unknown is an empty cell. Text is quoted, so that it is one cell where the separator is a semicolon too. */
export const statsCsv = (rows: object[], ...layout: Parameters<typeof columnsOf>): string =>
  stringify(rows, {
    columns: columnsOf(...layout),
    header: true,
    eof: false,
    escape_formulas: true,
    quoted_string: true,
    cast: { boolean: String, string: (text) => terminalLine(text).trim() },
  });
