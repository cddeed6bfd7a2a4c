import type { Command } from "commander";
import { accessesText, sessionAccessesText } from "../../report/terminal/accesses";
import { answer, listLayout } from "../answer";
import { explainEmpty } from "../empty-answer";
import { filterOf, type FilterOptions, ID_HELP, nonEmpty, withFilters, withLimit } from "../options";
import { outputWidth } from "../output";

interface ByFileFlags extends FilterOptions {
  written?: true;
  substring?: true;
}

const files = (id: string, _options: unknown, command: Command) =>
  answer(
    command,
    async (service) => service.extractFiles((await service.requireSession(id)).id),
    async (accesses, service) => {
      if (accesses.length === 0) return "This session read and wrote no files.";
      const { gitRoot, cwd } = await service.requireSession(id);
      return accessesText(accesses, gitRoot ?? cwd, outputWidth());
    },
  );

function byFile(path: string, { written, substring, limit, ...options }: ByFileFlags, command: Command): Promise<void> {
  const filter = filterOf(options);
  return answer(
    command,
    async (service) => (await service.sessionsByFile(path, { written, substring, filter })).slice(0, limit),
    async (matches, service) =>
      matches.length === 0
        ? explainEmpty(service, { ...filter, limit }, `No session ${written ? "wrote" : "touched"} ${path}.`)
        : sessionAccessesText(
            matches,
            await listLayout(
              service,
              matches.map(({ session }) => session),
            ),
          ),
  );
}

export function addFileCommands(program: Command): void {
  program
    .command("files")
    .description("list the files that a session read and wrote")
    .argument("<id>", ID_HELP, nonEmpty)
    .action(files);
  const command = program
    .command("by-file")
    .description("list the sessions that touched a file or folder")
    .argument("<path>", "a file or folder, or else a part of a recorded path", nonEmpty)
    .option("--written", "only writes that succeeded")
    .option("--substring", "match a part of the recorded path, even if <path> exists");
  withLimit(withFilters(command)).action(byFile);
}
