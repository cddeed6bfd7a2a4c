import type { Command } from "commander";
import { answer, listLayout } from "../answer";
import { explainEmpty } from "../empty-answer";
import { filterOf, withFilters, withLimit, type FilterOptions } from "../options";

function search(words: string[], options: FilterOptions, command: Command): Promise<void> {
  const [text, filter] = [words.join(" ").trim(), filterOf(options)];
  if (text === "") command.error("Give some text to search for.");
  return answer(
    command,
    (service) => service.search(text, filter),
    async (results, service) =>
      results.length === 0
        ? explainEmpty(service, filter, `No session mentions "${text}".`)
        : (await import("../../report/sessions-text")).searchText(results, await listLayout(service)),
  );
}

export function addSearchCommand(program: Command): void {
  withLimit(withFilters(program.command("search")))
    .description("find sessions by their text, best first")
    .argument("<text...>", "the words to look for")
    .action(search);
}
