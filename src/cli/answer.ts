import type { Command } from "commander";
import type { ListLayout } from "../report/sessions-text";
import { idShortener } from "../report/short-ids";
import { SessionService } from "../service/session-service";
import type { GlobalOptions } from "./options";
import { outputWidth, print, printJson } from "./output";
import { ProgressBar } from "./progress-bar";

/**
 * Asks the service one question and prints the answer: as it is with --json, else as `describe` words it.
 * `describe` imports its report when it runs, since measuring text costs more to load than a warm query takes.
 */
export async function answer<T>(
  command: Command,
  ask: (service: SessionService) => Promise<T>,
  describe: (value: T, service: SessionService) => string | Promise<string>,
): Promise<void> {
  const { json, transcripts } = command.optsWithGlobals<GlobalOptions>();
  const bar = new ProgressBar(process.stderr);
  const service = await SessionService.open({
    scopedTranscriptFolders: transcripts,
    workspace: [process.cwd()],
    onProgress: (progress) => bar.update(progress),
  });
  try {
    const value = await ask(service).finally(() => bar.clear());
    if (json) printJson(value);
    else print(await describe(value, service));
  } finally {
    await service.close();
  }
}

/** An id on show must name one session wherever it is pasted, so it is told from those out of scope too. */
export async function listLayout(service: SessionService): Promise<ListLayout> {
  const sessions = await service.listSessions();
  return { width: outputWidth(), shortId: idShortener(sessions.map(({ id }) => id)) };
}
