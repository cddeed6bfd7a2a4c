import type { Command } from "commander";
import { tidyName, whyNoName } from "../../model/names";
import { terminalLine } from "../../report/terminal-text";
import { answer } from "../answer";
import { ID_HELP, nonEmpty } from "../options";

function rename(id: string, words: string[], { clear }: { clear?: true }, command: Command): Promise<void> {
  const name = tidyName(words.join(" "));
  if (Boolean(name) === Boolean(clear)) command.error("Give either a name, or --clear to remove it.");
  const refusal = whyNoName(name);
  if (refusal) command.error(refusal);
  return answer(
    command,
    (service) => service.rename(id, name),
    (session) => terminalLine(`${session.id} is now "${session.title}".`),
  );
}

const pin = (id: string, { clear }: { clear?: true }, command: Command) =>
  answer(
    command,
    (service) => service.pin(id, !clear),
    ({ title }) => terminalLine(`${clear ? "Unpinned" : "Pinned"} "${title}".`),
  );

export function addMarkCommands(program: Command): void {
  program
    .command("rename")
    .description("give a session a name of your own")
    .argument("<id>", ID_HELP, nonEmpty)
    .argument("[name...]", "its new title")
    .option("--clear", "go back to the session's own title")
    .action(rename);
  program
    .command("pin")
    .description("keep a session at the top of the editor's Sessions view")
    .argument("<id>", ID_HELP, nonEmpty)
    .option("--clear", "unpin it")
    .action(pin);
}
