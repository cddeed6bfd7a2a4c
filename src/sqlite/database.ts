// The two drivers share one API, and may write one file side by side.
import { SqliteError, typedError } from "./errors";

export type Value = string | number | null | undefined | Uint8Array;

interface Statement {
  run(...values: Exclude<Value, undefined>[]): { changes: number | bigint; lastInsertRowid: number | bigint };
  all(...values: Exclude<Value, undefined>[]): unknown[];
}

interface Connection {
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

interface Driver {
  DatabaseSync: new (path: string, options?: { readOnly?: boolean }) => Connection;
}

/** Node's own SQLite, where it is there and has full-text search. */
function builtinDriver(): Driver | undefined {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- only kept to be put back
  const { emitWarning } = process;
  // Node 22 would call it experimental on the user's terminal.
  process.emitWarning = () => undefined;
  try {
    const driver = process.getBuiltinModule("node:sqlite") as Driver;
    const probe = new driver.DatabaseSync(":memory:");
    try {
      probe.exec("CREATE VIRTUAL TABLE probe USING fts5(text, content='', contentless_delete=1)");
    } finally {
      probe.close();
    }
    return driver;
  } catch {
    return undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

let loaded: { name: string; driver: Driver } | undefined;

/** The driver that this process uses, and its module's name. */
export function sqliteDriver(): { name: string; driver: Driver } {
  if (loaded) return loaded;
  const builtin = builtinDriver();
  loaded = builtin
    ? { name: "node:sqlite", driver: builtin }
    : // eslint-disable-next-line @typescript-eslint/no-require-imports -- a native library, loaded only where needed
      { name: "@photostructure/sqlite", driver: require("@photostructure/sqlite") as Driver };
  return loaded;
}

const BUSY_TIMEOUT_MS = 60_000;

/** A connection whose statements are prepared once, and whose rows have no null fields. It throws `SqliteError`. */
export class Database {
  private readonly connection: Connection;
  private readonly statements = new Map<string, Statement>();
  private isClosed = false;
  /** Every value that a query gives goes through this. */
  filter?: (value: unknown) => unknown;

  constructor(
    readonly file: string,
    { readOnly = false, waitMs = BUSY_TIMEOUT_MS } = {},
  ) {
    const { driver } = sqliteDriver();
    try {
      this.connection = new driver.DatabaseSync(file, { readOnly });
    } catch (error) {
      throw typedError(error, file);
    }
    this.exec(`PRAGMA busy_timeout = ${waitMs}`);
  }

  exec(sql: string): void {
    try {
      this.connection.exec(sql);
    } catch (error) {
      throw typedError(error, this.file);
    }
  }

  /** Returns the row id of the last insert. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.execute(sql, values).lastInsertRowid);
  }

  /** Returns how many rows it changed. */
  change(sql: string, ...values: Value[]): number {
    return Number(this.execute(sql, values).changes);
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    try {
      const rows = this.statement(sql).all(...bindable(values)) as Record<string, unknown>[];
      for (const row of rows) for (const name in row) row[name] ??= undefined;
      if (this.filter) for (const row of rows) for (const name in row) row[name] = this.filter(row[name]);
      return rows as Row[];
    } catch (error) {
      throw typedError(error, this.file);
    }
  }

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the caller's SQL decides the row
  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** The one value of a query that gives a JSON list. That is parsed much faster than thousands of rows are fetched. */
  list<Item>(sql: string, ...values: Value[]): Item[] {
    const [json = "[]"] = Object.values(this.get<Record<string, string>>(sql, ...values) ?? {});
    try {
      return JSON.parse(json) as Item[];
    } catch {
      // The parser's own message would quote the row.
      throw new SqliteError("malformed JSON", "MALFORMED_JSON", this.file);
    }
  }

  /** Holds the write lock from the start, so that what `work` reads stays true until it commits. */
  transaction<T>(work: () => T): T {
    return this.between("BEGIN IMMEDIATE", work);
  }

  /** All that `work` reads is of one moment. It waits for no writer, and must not write. */
  snapshot<T>(work: () => T): T {
    return this.between("BEGIN", work);
  }

  /** The bundled driver keeps the file open, and locked, until the prepared statements are garbage collected. */
  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.statements.clear();
    this.connection.close();
  }

  private between<T>(begin: string, work: () => T): T {
    this.exec(begin);
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } catch (error) {
      this.rollBack();
      throw error;
    }
  }

  private execute(sql: string, values: Value[]): ReturnType<Statement["run"]> {
    try {
      return this.statement(sql).run(...bindable(values));
    } catch (error) {
      throw typedError(error, this.file);
    }
  }

  private rollBack(): void {
    try {
      this.exec("ROLLBACK");
    } catch {
      // SQLite has rolled back already, as it does on a full disk.
    }
  }

  private statement(sql: string): Statement {
    let statement = this.statements.get(sql);
    if (!statement) this.statements.set(sql, (statement = this.connection.prepare(sql)));
    return statement;
  }
}

function bindable(values: Value[]): Exclude<Value, undefined>[] {
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    // A driver would end the text at a NUL.
    values[i] = typeof value === "string" && value.includes("\0") ? value.replaceAll("\0", " ") : (value ?? null);
  }
  return values as Exclude<Value, undefined>[];
}

/** For `IN (${EACH})`, bound to a JSON array. */
export const EACH = "SELECT value FROM json_each(?)";

/** For `list`: a list with these columns of each row, all of which hold JSON or a number. SQLite need not parse them. */
export const jsonRows = (...columns: string[]): string =>
  `'[' || group_concat('[' || ${columns.join(" || ',' || ")} || ']') || ']'`;
