import type { Command } from "commander";
import { ask } from "../answer";
import { printError, printJson } from "../output";

async function blame(files: string[], _options: unknown, command: Command): Promise<void> {
  const blames = await ask(command, (service) => service.blameFiles(files));
  for (const { error } of blames) if (error) printError(error);
  if (blames.some(({ error }) => error)) process.exitCode = 1;
  if (blames.some(({ error }) => !error)) printJson(blames);
}

export function addBlameCommand(program: Command): void {
  program.command("blame").description("show which session wrote each line").argument("<file...>").action(blame);
}
