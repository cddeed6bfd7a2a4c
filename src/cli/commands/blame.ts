import { type Command, Option } from "commander";
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { version } from "../../../package.json";
import { type FileBlame, rangesWithin } from "../../model/blame";
import { splitLines } from "../../model/changes";
import { agentTrace } from "../../report/agent-trace";
import { plural } from "../../report/format";
import { terminalLine } from "../../report/terminal-text";
import { blameText } from "../../report/terminal/blame";
import type { BlameOrRefusal } from "../../service/questions/blame-many";
import type { SessionService } from "../../service/session-service";
import { ask, listLayout } from "../answer";
import { anotherSpan, type LineSpan, mergedSpans } from "../line-spans";
import { type GlobalOptions, nonEmpty } from "../options";
import { print, printError, printJson } from "../output";

interface Options {
  lines?: LineSpan[];
  format?: "text" | "json" | "agent-trace";
}

const anotherFile = (file: string, earlier: string[] = []) => [...earlier, nonEmpty(file)];
const linesOnDisk = (file: string) => splitLines(new TextDecoder().decode(readFileSync(file)));

function narrowed(blame: BlameOrRefusal, spans: LineSpan[]): BlameOrRefusal {
  if (blame.error) return blame;
  const { length } = linesOnDisk(blame.path);
  if (spans.some(([first]) => first > length)) {
    return { ...blame, ranges: [], sessions: [], error: `${blame.path} has only ${plural(length, "line")}.` };
  }
  const ranges = mergedSpans(spans).flatMap((span) => rangesWithin(blame.ranges, ...span));
  const ids = new Set(ranges.map(({ sessionId }) => sessionId));
  return { ...blame, ranges, sessions: blame.sessions.filter(({ id }) => ids.has(id)) };
}

async function printText(service: SessionService, blames: FileBlame[], spans: LineSpan[] | undefined, named: boolean) {
  const layout = await listLayout(
    service,
    blames.flatMap(({ sessions }) => sessions),
  );
  blames.forEach((blame, index) => {
    const numbered = linesOnDisk(blame.path).map((text, at) => [at + 1, text] as const);
    const shown = numbered.filter(([line]) => spans?.some(([first, last]) => first <= line && line <= last) ?? true);
    if (named) print(`${index > 0 ? "\n" : ""}==> ${terminalLine(relative(".", blame.path))} <==`);
    if (shown.length > 0) print(blameText(blame, new Map(shown), layout));
  });
}

async function printTrace(service: SessionService, blames: FileBlame[]) {
  const { labels, revision } = await service.repositoryNames(blames.map(({ path }) => path));
  const files = blames.map(({ path, ranges }, index) => ({ path: labels[index] ?? path, ranges }));
  printJson(agentTrace(files, version, revision));
}

async function blame(files: string[], { lines, format }: Options, command: Command): Promise<void> {
  const { json } = command.optsWithGlobals<GlobalOptions>();
  const isJson = format !== "agent-trace" && (json ?? format === "json");
  await ask(
    command,
    async (service) =>
      (await service.blameFiles(files, { withReasons: isJson })).map((one) => (lines ? narrowed(one, lines) : one)),
    async (blames, service) => {
      for (const { error } of blames) if (error) printError(error);
      const answered = blames.filter(({ error }) => !error);
      if (answered.length < blames.length) process.exitCode = 1;
      if (answered.length === 0) return;
      if (format === "agent-trace") await printTrace(service, answered);
      else if (isJson) printJson(blames);
      else await printText(service, answered, lines, files.length > 1);
    },
  );
}

export function addBlameCommand(program: Command): void {
  program
    .command("blame")
    .description("show which session wrote each line of a file, and what it was asked")
    .argument("<file...>", "files as they are on disk", anotherFile)
    .option("-L, --lines <start,end>", "only these lines, as in 10,20 or 10,+5 (repeatable)", anotherSpan)
    .addOption(new Option("-f, --format <format>", "by default text").choices(["text", "json", "agent-trace"]))
    .action(blame);
}
