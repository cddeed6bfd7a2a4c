// What `stats`, `report` and `lessons` share: whose sessions they cover, and at what prices.
import { type Command, InvalidArgumentError, Option } from "commander";
import { existsSync, readFileSync } from "node:fs";
import { type Prices, readPrices } from "../model/analytics/prices";
import { messageOf } from "../model/errors";
import type { SessionFilter } from "../model/session";
import { colleaguesLeftOut } from "../report/author-wording";
import type { SessionService } from "../service/session-service";
import { explainEmpty } from "./empty-answer";
import { filterOf, type FilterOptions, ownUnlessByAuthor, withFilters } from "./options";
import { printError } from "./output";

export interface SpendOptions extends FilterOptions {
  team?: true;
  prices?: Prices;
}

export interface Covered<Of = string | SessionFilter> {
  of: Of;
  /** Colleagues' sessions are left out, though the user did not ask for that. */
  isOwnByDefault: boolean;
}

export function coveredBy({ team, prices: _prices, ...filters }: SpendOptions): Covered<SessionFilter> {
  const of = team ? filterOf(filters) : ownUnlessByAuthor(filterOf(filters));
  return { of, isOwnByDefault: Boolean(of.mine) && !filters.mine };
}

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

export const withSpendOptions = (command: Command): Command =>
  withFilters(
    command
      .addOption(new Option("--team", "also cover your colleagues' sessions").conflicts("mine"))
      .option("--prices <file>", "JSON with your own prices, shaped like the setting backstory.prices", pricesIn),
  );

export const countLeftOut = async (service: SessionService, { of, isOwnByDefault }: Covered) =>
  typeof of !== "string" && isOwnByDefault ? service.countPassing({ ...of, mine: false }) : 0;

export async function tellOfLeftOut(service: SessionService, covered: Covered): Promise<void> {
  printLeftOut(await countLeftOut(service, covered));
}

export function printLeftOut(count: number): void {
  if (count > 0) printError(`This ${colleaguesLeftOut(count)}. --team or --author TEXT covers them.`);
}

export async function noSessions(service: SessionService, covered: Covered, unmatched?: string): Promise<string> {
  const { of } = covered;
  if (typeof of === "string") return unmatched ?? "";
  const isOnlyColleagues = (await countLeftOut(service, covered)) > 0 && !(await service.countPassing(of));
  return isOnlyColleagues ? "None of these sessions is yours." : explainEmpty(service, of, unmatched);
}
