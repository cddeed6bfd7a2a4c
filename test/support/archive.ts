import fs from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { gunzipSync } from "node:zlib";
import { ClaudeSession } from "./claude";
import { scratch } from "./scratch";
import { useServices } from "./service";

export const filesUnder = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => path.join(folder, name))
    .filter((file) => fs.statSync(file).isFile());

/** A session's last record, as an agent appends it. */
export const lineOf = (session: ClaudeSession) => `${JSON.stringify(session.records.at(-1))}\n`;

/** Call it in a `describe`. `archived` gives a store with copies of the sessions "one" and "two". */
export function useArchives() {
  const { open } = useServices();

  async function archived(options = {}) {
    const [home, store] = [scratch(), path.join(scratch(), "store")];
    const session = new ClaudeSession({ id: "one", cwd: "/work/shop" });
    session.prompt("Rename zyxqwv");
    session.edit("/work/shop/zyxqwv.ts", "a", "zyxqwv");
    session.reply("It is zyxqwv now");
    const other = new ClaudeSession({ id: "two", cwd: "/work/blog" });
    other.prompt("Something else");
    const file = session.save(home);
    other.save(home);
    const service = await open(home, { store, ...options });
    await service.refresh();
    const chunks = () => filesUnder(store).filter((name) => name.endsWith(".gz"));
    return { home, store, session, file, service, chunks, original: fs.readFileSync(file) };
  }

  return { open, archived };
}

/** The files of a store that hold this text, compressed or not. */
export const holdersOf = (store: string, text: string) =>
  filesUnder(store).filter((file) => {
    const bytes = file.endsWith("-shm") ? Buffer.alloc(0) : fs.readFileSync(file);
    const isZipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
    return (isZipped ? gunzipSync(bytes) : bytes).includes(text);
  });

const CHANGES = ["renameSync", "rmSync", "rmdirSync", "truncateSync", "writeFileSync"] as const;

/**
 * Runs `work` as a process that is killed before its n-th change to a file of the store: that change and all later ones
 * fail, so nothing is cleaned up either. Resolves with whether it got that far.
 */
export async function killedAt(step: number, store: string, work: () => Promise<unknown>): Promise<boolean> {
  let steps = 0;
  const mocks = CHANGES.map((name) => {
    const real = fs[name] as (...values: unknown[]) => unknown;
    return mock.method(fs, name, (file: unknown, ...rest: unknown[]) => {
      if (String(file).startsWith(store) && ++steps > step) throw new Error("killed");
      return real(file, ...rest);
    });
  });
  try {
    await work();
  } catch (error) {
    if (steps <= step) throw error;
  } finally {
    for (const one of mocks) one.mock.restore();
  }
  return steps > step;
}
