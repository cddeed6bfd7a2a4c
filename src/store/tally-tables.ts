// The tables that hold the parts of a Tally. A tally is made when it is first asked for, and dropped when its session changes.
import { COUNTS, type Figures } from "../model/analytics/periods";
import type { Tally } from "../model/analytics/tally";
import { addTokens, TOKEN_KINDS } from "../model/facts";
import type { Tokens } from "../model/session";
import type { Value } from "../sqlite/database";

/** The columns of a period that are added up. Those of tokens and charges are null where they are unknown. */
export const FIGURE_COLUMNS = [
  ...COUNTS,
  ...TOKEN_KINDS,
  ...TOKEN_KINDS.map((kind) => `${kind}Charge` as const),
  "cacheWriteHour",
  "recordedCharge",
] as const;

export type FigureRow = Omit<Figures, "tokens" | "charges"> &
  Tokens & { [Kind in keyof Tokens as `${Kind}Charge`]: number };

export function figuresOf<Row extends FigureRow>(row: Row): Row & Figures {
  const charges = {
    input: row.inputCharge,
    cacheRead: row.cacheReadCharge,
    cacheWrite: row.cacheWriteCharge,
    output: row.outputCharge,
  };
  return { ...row, tokens: addTokens(undefined, row), charges: addTokens(undefined, charges) };
}

export interface TallyTable {
  name: string;
  /** After the first, which is `session`. */
  columns: readonly string[];
  rowsOf: (tally: Tally) => Value[][];
}

export const PERIODS: TallyTable = {
  name: "tallyPeriods",
  columns: ["branch", "model", "quarter", ...FIGURE_COLUMNS],
  rowsOf: ({ periods }) =>
    periods.map((period) => [
      period.branch,
      period.model,
      period.quarter,
      ...COUNTS.map((count) => period[count]),
      ...TOKEN_KINDS.map((kind) => period.tokens?.[kind]),
      ...TOKEN_KINDS.map((kind) => period.charges?.[kind]),
      period.cacheWriteHour,
      period.recordedCharge,
    ]),
};

const TOOL_COLUMNS = [
  "branch",
  "model",
  "name",
  "calls",
  "errors",
  "unknowns",
  "timedCalls",
  "totalMs",
  "maxMs",
] as const;

export const TOOLS: TallyTable = {
  name: "tallyTools",
  columns: TOOL_COLUMNS,
  rowsOf: ({ tools }) => tools.map((tool) => TOOL_COLUMNS.map((column) => tool[column])),
};

export const DURATIONS: TallyTable = {
  name: "tallyDurations",
  columns: ["branch", "model", "ms"],
  rowsOf: ({ durations }) => durations.map(({ branch, model, ms }) => [branch, model, ms]),
};

export const TALLY_PARTS = [PERIODS, TOOLS, DURATIONS];

// Figures are floats: the driver throws on a whole number past 2^53.
export const TALLY_TABLES = `
  -- priceData is the version of the list prices that it was made with.
  CREATE TABLE tallies (
    session INTEGER PRIMARY KEY, priceData TEXT NOT NULL, lacksTokens INTEGER NOT NULL, hasPartialTokens INTEGER NOT NULL);
  CREATE TABLE tallyPeriods (
    session INTEGER NOT NULL, branch TEXT NOT NULL, model TEXT NOT NULL, quarter INTEGER,
    ${FIGURE_COLUMNS.map((column) => `${column} REAL`).join(", ")});
  CREATE INDEX periodsBySession ON tallyPeriods (session);
  CREATE TABLE tallyTools (
    session INTEGER NOT NULL, branch TEXT NOT NULL, model TEXT NOT NULL, name TEXT NOT NULL,
    calls REAL, errors REAL, unknowns REAL, timedCalls REAL, totalMs REAL, maxMs REAL);
  CREATE INDEX toolsBySession ON tallyTools (session);
  CREATE TABLE tallyDurations (session INTEGER NOT NULL, branch TEXT NOT NULL, model TEXT NOT NULL, ms REAL);
  CREATE INDEX durationsBySession ON tallyDurations (session);
  CREATE TRIGGER tallyRemoved AFTER DELETE ON tallies BEGIN
    ${TALLY_PARTS.map(({ name }) => `DELETE FROM ${name} WHERE session = old.session;`).join(" ")}
  END;`;
