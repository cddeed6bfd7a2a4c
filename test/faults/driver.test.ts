// What the store relies on from either SQLite driver. `npm test` runs this on both.
import assert from "node:assert/strict";
import path from "node:path";
import { Database, sqliteDriver } from "../../src/sqlite/database";
import { put, scratch } from "../support/scratch";

const [major, minor] = process.versions.node.split(".").map(Number);
const hasOwnDriver = major > 22 || (major === 22 && minor >= 16);
const expected = process.env.BACKSTORY_EXPECTED_DRIVER ?? (hasOwnDriver ? "node:sqlite" : "@photostructure/sqlite");

describe("the SQLite driver", () => {
  it(`is ${expected}`, () => assert.equal(sqliteDriver().name, expected));

  for (const method of ["exec", "run", "all"] as const) {
    it(`says what failed in \`${method}\`, and on which file`, () => {
      const file = path.join(scratch(), "a.db");
      const database = new Database(file, { waitMs: 0 });
      const reader = new Database(file, { readOnly: true });
      const writer = new Database(file);
      const garbage = new Database(put(`${file}-garbage`, "Not a database. ".repeat(99)));
      const assertFails = (on: Database, sql: string, failure: string) =>
        assert.throws(() => on[method](sql), { name: "SqliteError", failure, file: on.file });
      database.exec("CREATE TABLE notes (text); PRAGMA max_page_count = 3");

      assertFails(database, "SELECT misspelt FROM notes", "ERROR");
      assertFails(database, "SELECT json_extract('{', '$.a')", "MALFORMED_JSON");
      assertFails(database, "INSERT INTO notes VALUES (zeroblob(99999))", "FULL");
      assertFails(reader, "INSERT INTO notes VALUES (1)", "READONLY");
      assertFails(garbage, "SELECT * FROM sqlite_master", "NOTADB");
      writer.transaction(() => assertFails(database, "INSERT INTO notes VALUES (1)", "BUSY"));
      for (const one of [database, reader, writer, garbage]) one.close();
    });
  }
});
