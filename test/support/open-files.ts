import fs from "node:fs";
import { mock } from "node:test";
import { Database } from "../../src/sqlite/database";

/** Call it in a `describe`: as on Windows, a database that this process has open can be neither deleted nor replaced. */
export function lockOpenDatabases() {
  beforeEach(() => {
    const open = new Set<Database>();
    const { exec, close } = Database.prototype;
    // A connection's constructor runs a statement.
    mock.method(Database.prototype, "exec", function (this: Database, sql: string) {
      open.add(this);
      exec.call(this, sql);
    });
    mock.method(Database.prototype, "close", function (this: Database) {
      open.delete(this);
      close.call(this);
    });
    const isOpen = (path: unknown) =>
      typeof path === "string" && [...open].some(({ file }) => file === path.replace(/-(?:wal|shm)$/, ""));
    for (const name of ["rmSync", "unlinkSync", "renameSync"] as const) {
      const original = fs[name] as (...args: unknown[]) => void;
      mock.method(fs, name, (...args: unknown[]) => {
        const path = args.find(isOpen);
        if (path) throw Object.assign(new Error(`EBUSY: resource busy or locked, '${path}'`), { code: "EBUSY", path });
        original(...args);
      });
    }
  });
  afterEach(() => mock.restoreAll());
}
