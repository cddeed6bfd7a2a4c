import type { Command } from "commander";
import { answer } from "../answer";
import { explainEmpty } from "../empty-answer";
import { filterOf, nonEmpty, withFilters, type FilterOptions } from "../options";
import { outputWidth } from "../output";

function stats(id: string | undefined, options: FilterOptions, command: Command): Promise<void> {
  const isFiltered = Object.keys(options).some((name) => name !== "all");
  if (id !== undefined && isFiltered) command.error("Give a session's id or filters, not both.");
  const filter = filterOf(options);
  return answer(
    command,
    async (service) => service.analytics(id === undefined ? filter : (await service.requireSession(id)).id),
    async (analytics, service) =>
      analytics.sessionCount === 0
        ? explainEmpty(service, filter)
        : (await import("../../report/analytics-text")).analyticsText(analytics, outputWidth()),
  );
}

export function addStatsCommand(program: Command): void {
  withFilters(program.command("stats"))
    .description("show time, tool calls, errors and tokens")
    .argument("[id]", "one session, instead of all in scope", nonEmpty)
    .action(stats);
}
