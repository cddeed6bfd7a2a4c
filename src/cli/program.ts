import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { messageOf, UserError } from "../model/errors";
import { addExportCommands } from "./commands/export";
import { addArchiveCommands } from "./commands/archive";
import { addBlameCommand } from "./commands/blame";
import { addChangesCommand } from "./commands/changes";
import { addDiffCommand } from "./commands/diff";
import { addFileCommands } from "./commands/files";
import { addLessonsCommand } from "./commands/lessons";
import { addMaintenanceCommands } from "./commands/maintenance";
import { addMarkCommands } from "./commands/marks";
import { addMcpCommand } from "./commands/mcp";
import { addReportCommand } from "./commands/report";
import { addResumeCommand } from "./commands/resume";
import { addSearchCommand } from "./commands/search";
import { addSecretsCommand } from "./commands/secrets";
import { addSessionCommands } from "./commands/sessions";
import { addSharingCommands } from "./commands/sharing";
import { addStatsCommand } from "./commands/stats";
import { addSyncCommand } from "./commands/sync";
import { addVersionsCommand } from "./commands/versions";
import { addWhyCommand } from "./commands/why";
import { addGlobalOptions } from "./options";
import { printError, watchOutput } from "./output";

const FAILURE = 1;
const WRONG_CALL = 2;

const COMMANDS = [
  addSessionCommands,
  addFileCommands,
  addBlameCommand,
  addWhyCommand,
  addChangesCommand,
  addSearchCommand,
  addDiffCommand,
  addVersionsCommand,
  addStatsCommand,
  addReportCommand,
  addLessonsCommand,
  addResumeCommand,
  addExportCommands,
  addSharingCommands,
  addSyncCommand,
  addMarkCommands,
  addSecretsCommand,
  addArchiveCommands,
  addMcpCommand,
  addMaintenanceCommands,
];

function createProgram(): Command {
  const program = new Command("backstory")
    .description("See which coding-agent session made your code, and why.")
    .version(version)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (message) => printError(message.replace(/^error: /, "")) });
  addGlobalOptions(program);
  for (const add of COMMANDS) add(program);
  return program;
}

// Nothing calls process.exit: it would cut off output that a pipe has not taken yet.
function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    if (error.exitCode !== 0) process.exitCode = WRONG_CALL;
    return;
  }
  const nextStep = error instanceof UserError ? error.inTerminal : undefined;
  printError(nextStep ? `${messageOf(error)} ${nextStep}` : messageOf(error));
  process.exitCode = FAILURE;
}

watchOutput(fail);
createProgram().parseAsync().catch(fail);
