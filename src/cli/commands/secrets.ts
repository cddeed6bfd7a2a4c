import type { Command } from "commander";
import { UserError } from "../../model/errors";
import type { FoundSecrets } from "../../model/secrets";
import type { SessionFilter } from "../../model/session";
import { plural } from "../../report/format";
import { lines, paragraphs } from "../../report/joined";
import {
  bySecret,
  NOT_EVERYTHING,
  redactionQuestion,
  rotateAdvice,
  whatRedactionDoes,
} from "../../report/secret-wording";
import type { SessionService } from "../../service/session-service";
import { ask, listLayout } from "../answer";
import { explainEmpty } from "../empty-answer";
import { offerWithdrawal } from "../offer-withdrawal";
import { anotherText, filterOf, type FilterOptions, type GlobalOptions, withFilters } from "../options";
import { print, printError, printJson } from "../output";
import { confirmed, PLAIN_YES } from "../question";

const report = () => import("../../report/terminal/secrets");

const listing = async (service: SessionService, found: FoundSecrets) =>
  (await report()).secretsText(found, await listLayout(service, found.sessions));

const noSecrets = (service: SessionService, filter: SessionFilter) =>
  explainEmpty(service, filter, `No secret was found. ${NOT_EVERYTHING}`);

/** What could not be searched must not pass for clean. */
function warnOf(warnings: readonly string[]): void {
  for (const warning of warnings) printError(`Warning: ${warning}`);
}

function list(command: Command, filter: SessionFilter, ids: string[] | undefined, json: boolean) {
  return ask(
    command,
    (service) => service.secrets(filter, ids),
    async (found, service) => {
      warnOf(found.warnings);
      if (json) {
        printJson(found.places);
        return;
      }
      if (found.places.length === 0) {
        print(await noSecrets(service, filter));
        return;
      }
      const next = lines(
        `${plural(bySecret(found.places).length, "secret")} in ${String(found.sessions.length)} of ${plural(found.sessionCount, "session")}. ${rotateAdvice(found.places)}`,
        "`backstory show SESSION --event EVENT` shows one in its place. `backstory secrets --redact [ID...]` takes them out of the store.",
      );
      print(paragraphs(await listing(service, found), next));
    },
  );
}

/** The ids of the secrets that were shown and agreed to: one that comes meanwhile is not among them. */
async function agreedIds(service: SessionService, filter: SessionFilter, ids: string[] | undefined): Promise<string[]> {
  const found = await service.secrets(filter, ids);
  if (found.places.length === 0) return [];
  process.stderr.write(`${paragraphs(await listing(service, found), whatRedactionDoes(found.places))}\n`);
  if (!process.stdin.isTTY) throw new UserError("Nothing was redacted. It cannot be undone, so add --yes to do it.");
  if (!(await confirmed(redactionQuestion(found.places), PLAIN_YES))) throw new UserError("Nothing was redacted.");
  return bySecret(found.places).map(([{ secretId }]) => secretId);
}

function redact(command: Command, filter: SessionFilter, ids: string[] | undefined, json: boolean, yes: boolean) {
  return ask(
    command,
    async (service) => service.redact(filter, yes ? ids : await agreedIds(service, filter, ids)),
    async (redacted, service) => {
      warnOf(redacted.warnings);
      const text = redacted.places.length > 0 ? (await report()).redactionText(redacted) : undefined;
      if (json) printJson(redacted.places);
      else print(text ?? (await noSecrets(service, filter)));
      if (json && text) process.stderr.write(`${text}\n`);
      await offerWithdrawal(
        service,
        redacted.places.map(({ sessionId }) => sessionId),
        !yes,
      );
    },
  );
}

interface Options extends FilterOptions {
  redact?: true;
  yes?: true;
}

async function secrets(given: string[], { redact: redacts, yes, ...filters }: Options, command: Command) {
  if (yes && !redacts) command.error("--yes goes with --redact.");
  const { json = false } = command.optsWithGlobals<GlobalOptions>();
  const ids = given.length > 0 ? given : undefined;
  const filter = filterOf(filters);
  await (redacts ? redact(command, filter, ids, json, yes ?? false) : list(command, filter, ids, json));
}

export function addSecretsCommand(program: Command): void {
  withFilters(
    program
      .command("secrets")
      .description("list where transcripts hold keys and passwords, or take them out of the store")
      .argument("[secret...]", "only the secrets with these ids", anotherText)
      .option("--redact", "overwrite them in the index and the archive, for good")
      .option("-y, --yes", "do not ask before redacting"),
  ).action(secrets);
}
