import type { Command } from "commander";
import { answer } from "../answer";
import { coveredBy, noSessions, type SpendOptions, tellOfLeftOut, withSpendOptions } from "../spend-options";

const DEFAULT_DAYS = 7;

/** The midnight that begins the last seven days, counting the one on which the period ends. */
function defaultSince(until: string | Date | undefined): string {
  const end = new Date(until ?? Date.now());
  return new Date(end.getFullYear(), end.getMonth(), end.getDate() - DEFAULT_DAYS + 1).toISOString();
}

function report({ full, ...options }: SpendOptions & { full?: true }, command: Command): Promise<void> {
  // A pull request has a period of its own.
  const since = options.since ?? (options.pr === undefined ? defaultSince(options.until) : undefined);
  const covered = coveredBy({ ...options, since });
  return answer(
    command,
    (service) => service.workReport(covered.of),
    async (work, service) => {
      const { periodText, workReportMarkdown } = await import("../../report/work-report-markdown");
      if (work.items.length > 0) return workReportMarkdown(work, Boolean(full), Date.now());
      const why = await noSessions(service, covered, "No request passes these filters.");
      return `Nothing to report for ${periodText(work, Date.now())}; --since chooses the period.\n${why}`;
    },
    (_work, service) => tellOfLeftOut(service, covered),
  );
}

export function addReportCommand(program: Command): void {
  const command = program
    .command("report")
    .description("write up asks, commits and cost as Markdown; by default of the last 7 days")
    .option("--full", "list every ask and commit, not only the main ones");
  withSpendOptions(command).action(report);
}
