import { type Command, InvalidArgumentError, Option } from "commander";
import { existsSync, readFileSync } from "node:fs";
import { type Slice, SPEND_DIMENSIONS, type SpendDimension } from "../../model/analytics/insights";
import { type Prices, readPrices } from "../../model/analytics/prices";
import { messageOf } from "../../model/errors";
import type { SessionFilter } from "../../model/session";
import { colleaguesLeftOut } from "../../report/author-wording";
import { COSTLIEST_SHOWN, type LastingSlice } from "../../report/terminal/spend";
import { breakdownText, filesTable, statsText, toolsTable } from "../../report/terminal/stats";
import type { SessionService } from "../../service/session-service";
import { answer, listLayout } from "../answer";
import { explainEmpty } from "../empty-answer";
import { filterOf, type FilterOptions, type GlobalOptions, nonEmpty, ownUnlessByAuthor, withFilters } from "../options";
import { outputWidth, printError } from "../output";

const GROUPINGS = [...SPEND_DIMENSIONS, "tool", "file"] as const;
type Grouping = (typeof GROUPINGS)[number];

interface StatsOptions extends FilterOptions {
  by?: Grouping;
  csv?: true;
  survival?: true;
  team?: true;
  prices?: Prices;
}

interface Question extends Pick<StatsOptions, "csv" | "survival"> {
  of: string | SessionFilter;
  /** Colleagues' sessions are left out, though the user did not ask for that. */
  isOwnByDefault: boolean;
}

const LASTED_BY = { session: "bySession", agent: "byAgent", model: "byModel" } as const;
const hasLasted = (by: Grouping): by is keyof typeof LASTED_BY => by in LASTED_BY;

function pricesIn(file: string): Prices {
  if (!existsSync(file))
    throw new InvalidArgumentError("There is no such file. Give the path of a JSON file with prices.");
  try {
    const { prices, problem } = readPrices(JSON.parse(new TextDecoder().decode(readFileSync(file))));
    if (problem) throw new Error(problem);
    return prices;
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

const survivalOf = (service: SessionService, { of }: Question) => service.survival(of, [process.cwd()]);

const countLeftOut = async (service: SessionService, { of, isOwnByDefault }: Question) =>
  typeof of !== "string" && isOwnByDefault ? (await service.countSessions({ ...of, mine: false })).passing : 0;

async function tellOfLeftOut(service: SessionService, question: Question): Promise<void> {
  const count = await countLeftOut(service, question);
  if (count > 0) printError(`This ${colleaguesLeftOut(count)}. --team or --author TEXT covers them.`);
}

async function noSessions(service: SessionService, question: Question, unmatched?: string): Promise<string> {
  const { of } = question;
  if (typeof of === "string") return unmatched ?? "";
  const isOnlyColleagues = (await countLeftOut(service, question)) > 0 && !(await service.countSessions(of)).passing;
  return isOnlyColleagues ? "None of these sessions is yours." : explainEmpty(service, of, unmatched);
}

/** Only rows by session show ids. */
const layoutFor = (service: SessionService, by: SpendDimension, slices: readonly Slice[]) =>
  listLayout(service, by === "session" ? slices.map(({ key }) => ({ id: key })) : []);

function overview(command: Command, question: Question): Promise<void> {
  const { of } = question;
  return answer(
    command,
    async (service) => ({
      ...(await service.analytics(of)),
      effort: await service.effort(of),
      ...(question.survival && { survival: await survivalOf(service, question) }),
    }),
    async (figures, service) => {
      if (figures.sessionCount === 0) return noSessions(service, question);
      const [day, model, agent, branch, session] = await Promise.all([
        service.slices(of, "day"),
        service.slices(of, "model"),
        service.slices(of, "agent"),
        service.slices(of, "branch"),
        service.slices(of, "session", COSTLIEST_SHOWN),
      ]);
      return statsText(figures, { day, model, agent, branch, session }, await layoutFor(service, "session", session));
    },
    (_figures, service) => tellOfLeftOut(service, question),
  );
}

async function slicesBy(service: SessionService, question: Question, by: SpendDimension): Promise<LastingSlice[]> {
  const slices = await service.slices(question.of, by);
  if (!question.survival || !hasLasted(by)) return slices;
  const lasted = new Map((await survivalOf(service, question))[LASTED_BY[by]].map((row) => [row.key, row]));
  return slices.map((slice) => ({ ...slice, lasted: lasted.get(slice.key) }));
}

/** Days and agents are Backstory's own words. Any other row's name comes from a transcript. */
async function maskedRows<Row>(service: SessionService, { of }: Question, by: Grouping, rows: Row[]): Promise<Row[]> {
  if (by === "day" || by === "agent") return rows;
  return service.masked(typeof of === "string" ? of : (await service.listSessions(of)).map(({ id }) => id), rows);
}

function breakdown(command: Command, question: Question, by: Grouping): Promise<void> {
  const rows = <Row extends object>(
    ask: (service: SessionService) => Promise<Row[]>,
    table: (rows: Row[], service: SessionService) => string | Promise<string>,
  ) =>
    answer(
      command,
      ask,
      async (found, service) => {
        if (question.csv) {
          const { statsCsv } = await import("../../report/terminal/stats-csv");
          return statsCsv(await maskedRows(service, question, by, found), by, Boolean(question.survival));
        }
        const what = by === "file" ? "file: only calls with a recorded result count" : by;
        return found.length > 0 ? table(found, service) : noSessions(service, question, `Nothing to list by ${what}.`);
      },
      (_found, service) => tellOfLeftOut(service, question),
    );
  if (by === "tool")
    return rows(
      (service) => service.toolFigures(question.of),
      (tools) => toolsTable(tools, outputWidth()),
    );
  if (by === "file")
    return rows(
      (service) => service.fileFigures(question.of),
      (files) => filesTable(files, outputWidth()),
    );
  return rows(
    (service) => slicesBy(service, question, by),
    async (slices, service) => breakdownText(slices, by, await layoutFor(service, by, slices)),
  );
}

function stats(id: string | undefined, options: StatsOptions, command: Command): Promise<void> {
  const { by: chosen, csv, survival, team, prices: _prices, ...filters } = options;
  const isFiltered = Object.keys(filters).some((name) => name !== "all");
  if (id !== undefined && isFiltered) command.error("Give a session's id or filters, not both.");
  if (csv && command.optsWithGlobals<GlobalOptions>().json) command.error("Give --csv or --json, not both.");
  const by = chosen ?? (csv && (survival ? "session" : "day"));
  if (by && survival && !hasLasted(by)) command.error("--survival goes with --by session, agent or model.");
  const filter = team ? filterOf(filters) : ownUnlessByAuthor(filterOf(filters));
  const question = { of: id ?? filter, isOwnByDefault: Boolean(filter.mine) && !filters.mine, csv, survival };
  return by ? breakdown(command, question, by) : overview(command, question);
}

export function addStatsCommand(program: Command): void {
  const command = program
    .command("stats")
    .description("show cost, tokens, time, failures and what lasted")
    .argument("[id]", "one session, instead of all in scope", nonEmpty)
    .addOption(new Option("--by <what>", "one row for each").choices(GROUPINGS))
    .option("--csv", "print the rows as CSV; by day unless --by says otherwise")
    .option("--survival", "also work out how many written lines are still in the code")
    .addOption(new Option("--team", "also cover your colleagues' sessions").conflicts("mine"))
    .option("--prices <file>", "JSON with your own prices, shaped like the setting backstory.prices", pricesIn);
  withFilters(command).action(stats);
}
