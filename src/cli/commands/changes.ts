import { type Command, Option } from "commander";
import { changeSetText } from "../../report/terminal/change-set";
import { ask, listLayout } from "../answer";
import { type GlobalOptions, nonEmpty } from "../options";
import { print, printJson } from "../output";

async function changes(revision: string | undefined, { format = "text" }, command: Command): Promise<void> {
  const { json } = command.optsWithGlobals<GlobalOptions>();
  await ask(
    command,
    (service) => service.changeSet(process.cwd(), revision),
    async (set, service) => {
      if (json ?? format === "json") printJson(set.files);
      else if (format === "markdown") {
        const { changeSetMarkdown } = await import("../../report/change-set-markdown");
        print(
          changeSetMarkdown(
            set,
            (
              await listLayout(
                service,
                set.files.flatMap(({ sessions }) => sessions),
              )
            ).shortId,
          ),
        );
      } else if (set.files.length === 0) print(revision ? "Nothing has changed there." : "Nothing is uncommitted.");
      else
        print(
          changeSetText(
            set,
            await listLayout(
              service,
              set.files.flatMap(({ sessions }) => sessions),
            ),
          ),
        );
    },
  );
}

export function addChangesCommand(program: Command): void {
  program
    .command("changes")
    .description("show which session made each uncommitted change, or each change of a commit or a branch")
    .argument("[revision]", "a commit, or a range such as main..HEAD", nonEmpty)
    .addOption(
      new Option("-f, --format <format>", "markdown suits a pull request").choices(["text", "json", "markdown"]),
    )
    .action(changes);
}
