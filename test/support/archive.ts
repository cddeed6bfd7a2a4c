import fs from "node:fs";
import path from "node:path";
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
