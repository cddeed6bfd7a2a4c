import path from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { type ServiceOptions, SessionService } from "../../src/service/session-service";
import type { ClaudeSession } from "./claude";
import { scratch } from "./scratch";

/** In place, since `os.homedir` reads the real environment. */
export function setEnvironment(variables: NodeJS.ProcessEnv) {
  for (const name of Object.keys(process.env)) if (!(name in variables)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, variables);
}

/** Runs `open` where it sees only the agents' folders below `home`. */
export async function inHome<T>(home: string, store: string, open: () => T | Promise<T>) {
  const saved = { ...process.env };
  setEnvironment(isolatedEnvironment(home, store));
  try {
    return await open();
  } finally {
    setEnvironment(saved);
  }
}

/** A service on `home`, by default with a store of its own. */
export function openService(home: string, options: ServiceOptions = {}) {
  const store = options.store ?? path.join(scratch(), "store");
  return inHome(home, store, () => SessionService.open({ runGit: false, ...options, store }));
}

/** Call it in a `describe`: the services that it opens are closed after each test. */
export function useServices() {
  const opened: SessionService[] = [];
  afterEach(() => Promise.all(opened.splice(0).map((service) => service.close())));

  async function open(home: string, options: ServiceOptions = {}) {
    const service = await openService(home, options);
    opened.push(service);
    return service;
  }

  /** A scratch home with these sessions, and a service on it. */
  async function serve(...sessions: ClaudeSession[]) {
    const home = scratch();
    for (const session of sessions) session.save(home);
    return { home, service: await open(home) };
  }
  return { open, serve };
}

export const idsOf = (items: readonly ({ id: string } | { session: { id: string } })[]) =>
  items.map((item) => ("session" in item ? item.session.id : item.id));
