import type { Command } from "commander";
import { UserError } from "../../model/errors";
import type { Resumption } from "../../model/resumption";
import { byHand } from "../../report/wording";
import { runAgent } from "../../service/process/run-agent";
import { ask } from "../answer";
import { type GlobalOptions, ID_HELP, nonEmpty } from "../options";
import { printError, printJson } from "../output";
import { confirmed } from "../question";

async function run(plan: Resumption, yes: boolean, prepare: () => Promise<void>): Promise<void> {
  const { executable, args, startIn, cwd, concerns } = plan;
  if (!executable || !startIn || plan.runFirst) {
    await prepare();
    throw new UserError(byHand(plan));
  }
  if (concerns.length > 0 && !yes) {
    if (process.stdin.isTTY) {
      if (!(await confirmed(`Resume in ${startIn} all the same?`, /^y/i))) throw new UserError("Not resumed.");
    } else if (startIn !== cwd) throw new UserError(`Add --yes to resume in ${startIn}.`);
  }
  await prepare();
  process.exitCode = await runAgent(executable, args, startIn);
}

async function resume(id: string, { yes = false }, command: Command): Promise<void> {
  const plan = await ask(command, (service) => service.resumption(id));
  for (const concern of plan.concerns) printError(concern);
  // Whoever is told the command needs the transcript as much as when it is run here.
  const prepare = async () => {
    if (plan.needsRestoring) await ask(command, (service) => service.restore(id));
  };
  if (!command.optsWithGlobals<GlobalOptions>().json) return run(plan, yes, prepare);
  await prepare();
  printJson({ cwd: plan.cwd, command: plan.command, args: plan.args });
}

export function addResumeCommand(program: Command): void {
  program
    .command("resume")
    .description("go on with a session in its own agent and folder; with --json, only say how")
    .argument("<id>", ID_HELP, nonEmpty)
    .option("-y, --yes", "do not ask if it is still running, the branch differs, or the folder is gone")
    .action(resume);
}
