import type { Command } from "commander";
import { answer, listLayout } from "../answer";
import { explainEmpty } from "../empty-answer";
import { filterOf, type FilterOptions, ID_HELP, nonEmpty, withFilters, withLimit } from "../options";

const report = () => import("../../report/terminal/sessions");

function list(options: FilterOptions, command: Command): Promise<void> {
  const filter = filterOf(options);
  return answer(
    command,
    (service) => service.listSessions(filter),
    async (sessions, service) =>
      sessions.length === 0
        ? explainEmpty(service, filter)
        : (await report()).sessionsText(sessions, await listLayout(service)),
  );
}

const info = (id: string, _options: unknown, command: Command) =>
  answer(
    command,
    (service) => service.requireSession(id),
    async (session) => (await report()).sessionText(session),
  );

export function addSessionCommands(program: Command): void {
  withLimit(withFilters(program.command("list")))
    .description("list sessions, newest first")
    .action(list);
  program.command("info").description("show one session's metadata").argument("<id>", ID_HELP, nonEmpty).action(info);
}
