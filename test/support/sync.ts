import fs from "node:fs";
import path from "node:path";
import type { ServiceOptions, SessionService } from "../../src/service/session-service";
import { filesUnder } from "./archive";
import { ClaudeSession } from "./claude";
import { scratch } from "./scratch";
import { useServices } from "./service";

/** Call it in a `describe`. `machine` gives a home and a store that sync through a folder, by default with no archive. */
export function useMachines() {
  const { open } = useServices();

  async function machine(folder: string, options: ServiceOptions = {}, home = scratch()) {
    const store = options.store ?? path.join(scratch(), "store");
    const warnings: string[] = [];
    const service = await open(home, { archive: false, store, onWarning: (one) => warnings.push(one), ...options });
    await service.setSyncFolder(folder);
    return { home, store, service, warnings };
  }

  /** The desktop has sent the session "one", which the laptop has not looked for yet. */
  async function pair(options: ServiceOptions = {}) {
    const folder = scratch();
    const [desktop, laptop] = [await machine(folder, options), await machine(folder, options)];
    const session = new ClaudeSession({ id: "one", cwd: "/work/shop" }).prompt("Rename zyxqwv");
    const file = session.save(desktop.home);
    await desktop.service.refresh();
    const goOn = async (prompt: string) => {
      session.prompt(prompt).save(desktop.home);
      await desktop.service.refresh();
    };
    return {
      folder,
      desktop,
      laptop,
      session,
      file,
      goOn,
      sent: options.background ? "" : (subfoldersOf(folder)[0] ?? ""),
    };
  }
  return { machine, pair };
}

export const subfoldersOf = (folder: string) =>
  fs.readdirSync(path.join(folder, "backstory-v1")).map((name) => path.join(folder, "backstory-v1", name));

export const statesIn = (folder: string) => filesUnder(folder).filter((file) => file.endsWith(".json.gz"));
export const chunksIn = (folder: string) => filesUnder(folder).filter((file) => /[0-9a-f]{64}\.gz$/.test(file));

/** By session, its own prompts as they are read back, after a refresh. */
export async function promptsOn({ service }: { service: SessionService }) {
  await service.refresh();
  const found: Record<string, string[]> = {};
  for (const { id } of await service.listSessions()) {
    const { events } = await service.transcript(id);
    found[id] = events.flatMap((event) => (event.kind === "prompt" && !event.inherited ? event.text : []));
  }
  return found;
}

export const problemsOn = async ({ service }: { service: SessionService }) =>
  (await service.doctor()).warnings.join("\n");
