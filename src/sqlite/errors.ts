/** SQLite's primary result codes that callers tell apart: https://sqlite.org/rescode.html */
const RESULT_CODES = {
  ERROR: 1,
  PERM: 3,
  BUSY: 5,
  LOCKED: 6,
  NOMEM: 7,
  READONLY: 8,
  IOERR: 10,
  CORRUPT: 11,
  FULL: 13,
  CANTOPEN: 14,
  CONSTRAINT: 19,
  NOTADB: 26,
} as const;

/** SQLite has no code of its own for `MALFORMED_JSON`. `ERROR` is its code for whatever has no other. */
export type SqliteFailure = keyof typeof RESULT_CODES | "MALFORMED_JSON";

/** The bundled driver drops the code of an error that it meets while fetching rows. These are SQLite's fixed texts. */
const FAILURE_BY_TEXT = new Map<string, SqliteFailure>([
  ["access permission denied", "PERM"],
  ["database is locked", "BUSY"],
  ["database table is locked", "LOCKED"],
  ["out of memory", "NOMEM"],
  ["attempt to write a readonly database", "READONLY"],
  ["disk I/O error", "IOERR"],
  ["database disk image is malformed", "CORRUPT"],
  ["database or disk is full", "FULL"],
  ["unable to open database file", "CANTOPEN"],
  ["file is not a database", "NOTADB"],
  ["malformed JSON", "MALFORMED_JSON"],
]);

/** What SQLite reported, and on which connection. The same from both drivers. */
export class SqliteError extends Error {
  override name = "SqliteError";
  readonly code = "ERR_SQLITE_ERROR";

  constructor(
    message: string,
    readonly failure: SqliteFailure,
    /** The path that the connection was opened with. */
    readonly file: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A driver's error as a `SqliteError`, if it came from SQLite. Any other is returned as it is. */
export function typedError(error: unknown, file: string): unknown {
  const { code, errcode = 0, message } = error as Error & { code?: string; errcode?: number };
  if (code !== "ERR_SQLITE_ERROR") return error;
  // An extended result code has the primary one in its low byte.
  const byCode = Object.entries(RESULT_CODES).find(([, value]) => value === (errcode & 0xff))?.[0] as
    SqliteFailure | undefined;
  const failure = byCode && byCode !== "ERROR" ? byCode : (FAILURE_BY_TEXT.get(message) ?? "ERROR");
  return new SqliteError(message, failure, file, { cause: error });
}

export const failedWith = (error: unknown, ...failures: SqliteFailure[]): error is SqliteError =>
  error instanceof SqliteError && failures.includes(error.failure);

/** Whether another connection holds a lock that was needed. */
export const isLocked = (error: unknown): boolean => failedWith(error, "BUSY", "LOCKED");
