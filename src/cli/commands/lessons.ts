import type { Command } from "commander";
import { type Lessons, momentsOf } from "../../model/lessons/lesson";
import type { SessionFilter } from "../../model/session";
import { colleaguesLeftOut } from "../../report/author-wording";
import type { SessionService } from "../../service/session-service";
import { ask, listLayout } from "../answer";
import { explainEmpty } from "../empty-answer";
import { filterOf, type FilterOptions, type GlobalOptions, ownUnlessByAuthor, withFilters } from "../options";
import { print, printError, printJson } from "../output";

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

async function lessons({ markdown, team, ...filters }: LessonsOptions, command: Command): Promise<void> {
  const { json } = command.optsWithGlobals<GlobalOptions>();
  if (markdown && json) command.error("Give --markdown or --json, not both.");
  const filter = team ? filterOf(filters) : ownUnlessByAuthor(filterOf(filters));
  await ask(
    command,
    (service) => service.lessons(filter),
    async (found, service) => {
      const isOwnByDefault = filter.mine && !filters.mine;
      const leftOut = isOwnByDefault ? (await service.countSessions({ ...filter, mine: false })).passing : 0;
      if (json) printJson(found);
      else if (found.lessons.length > 0) print(await textOf(service, found, Boolean(markdown)));
      // Markdown may be on its way to the end of a file, where an explanation does not belong.
      else (markdown ? printError : print)(await whyNone(service, filter, found, leftOut));
      if (leftOut > 0) printError(`This ${colleaguesLeftOut(leftOut)}. --team or --author TEXT covers them.`);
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
