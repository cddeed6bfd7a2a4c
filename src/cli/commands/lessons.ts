import type { Command } from "commander";
import { type Lessons, momentsOf } from "../../model/lessons/lesson";
import type { SessionFilter } from "../../model/session";
import type { SessionService } from "../../service/session-service";
import { ask, listLayout } from "../answer";
import { explainEmpty } from "../empty-answer";
import { type FilterOptions, type GlobalOptions, withFilters } from "../options";
import { print, printError, printJson } from "../output";
import { countLeftOut, coveredBy, printLeftOut } from "../spend-options";

interface LessonsOptions extends FilterOptions {
  markdown?: true;
  team?: true;
}

async function whyNone(service: SessionService, filter: SessionFilter, { looked }: Lessons, leftOut: number) {
  if (looked.sessions === 0 && leftOut > 0) return "None of these sessions is yours.";
  const { whyNoLessons } = await import("../../report/lesson-wording");
  return explainEmpty(service, filter, whyNoLessons(looked));
}

async function textOf(service: SessionService, found: Lessons, isMarkdown: boolean): Promise<string> {
  if (isMarkdown) return (await import("../../report/lessons-markdown")).lessonsMarkdown(found.lessons);
  const { lessonsText } = await import("../../report/terminal/lessons");
  const sessions = found.lessons.flatMap(momentsOf).map(({ sessionId }) => ({ id: sessionId }));
  return lessonsText(found, await listLayout(service, sessions));
}

async function lessons({ markdown, ...filters }: LessonsOptions, command: Command): Promise<void> {
  const { json } = command.optsWithGlobals<GlobalOptions>();
  if (markdown && json) command.error("Give --markdown or --json, not both.");
  const covered = coveredBy(filters);
  const filter = covered.of;
  await ask(
    command,
    (service) => service.lessons(filter),
    async (found, service) => {
      const leftOut = await countLeftOut(service, covered);
      if (json) printJson(found);
      else if (found.lessons.length > 0) print(await textOf(service, found, Boolean(markdown)));
      // Markdown may be on its way to the end of a file, where an explanation does not belong.
      else (markdown ? printError : print)(await whyNone(service, filter, found, leftOut));
      printLeftOut(leftOut);
    },
  );
}

export function addLessonsCommand(program: Command): void {
  const command = program
    .command("lessons")
    .description("show what you keep telling agents, and commands that keep failing")
    .option("--markdown", "print a list for a CLAUDE.md or an AGENTS.md")
    .option("--team", "with your colleagues' sessions");
  withFilters(command).action(lessons);
}
