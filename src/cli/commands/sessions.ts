import type { Command } from "commander";
import { sessionText, sessionsText } from "../../report/terminal/sessions";
import { answer, listLayout } from "../answer";
import { explainEmpty } from "../empty-answer";
import { filterOf, type FilterOptions, ID_HELP, nonEmpty, withFilters, withLimit } from "../options";

function list(options: FilterOptions, command: Command): Promise<void> {
  const filter = filterOf(options);
  return answer(
    command,
    (service) => service.listSessions(filter),
    async (sessions, service) =>
      sessions.length === 0
        ? explainEmpty(service, filter)
        : sessionsText(sessions, await listLayout(service, sessions)),
  );
}

const info = (id: string, _options: unknown, command: Command) =>
  answer(
    command,
    (service) => service.requireSession(id),
    (session) => sessionText(session),
  );

export function addSessionCommands(program: Command): void {
  withLimit(withFilters(program.command("list")))
    .description("list sessions, newest first")
    .action(list);
  program.command("info").description("show one session's metadata").argument("<id>", ID_HELP, nonEmpty).action(info);
}
