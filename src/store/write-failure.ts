import { UserError } from "../model/errors";
import { pathBelow } from "../model/paths";
import { failedWith } from "../sqlite/errors";

const FULL = "Its disk may be full: free some space";
const READ_ONLY = "It may be read-only: allow writing to it";

function adviceFor(store: string, error: Error): string | undefined {
  const isInStore = (file: string) => pathBelow(store, file) !== undefined;
  // SQLite reports a quota, or a limit on a file's size, as an I/O error.
  if (failedWith(error, "FULL", "IOERR")) return isInStore(error.file) ? FULL : undefined;
  if (failedWith(error, "READONLY", "CANTOPEN", "PERM")) return isInStore(error.file) ? READ_ONLY : undefined;

  const { code = "", path } = error as NodeJS.ErrnoException;
  // A failed write to an open file names no path.
  if (["ENOSPC", "EDQUOT", "EFBIG"].includes(code)) return path === undefined || isInStore(path) ? FULL : undefined;
  if (!["EROFS", "EACCES", "EPERM"].includes(code) || path === undefined) return undefined;
  // Creating the store may fail at a folder above it.
  return isInStore(path) || pathBelow(path, store) !== undefined ? READ_ONLY : undefined;
}

/** The one message for a store that cannot be written, if that is what this error means. */
export function writeFailure(store: string, error: unknown): UserError | undefined {
  if (!(error instanceof Error)) return undefined;
  const advice = adviceFor(store, error);
  if (advice === undefined) return undefined;
  return new UserError(
    `The store in ${store} cannot be written (${error.message}). ${advice}, or choose another with BACKSTORY_HOME. ` +
      "What it holds is kept.",
    { cause: error },
  );
}
