/** A failure whose one-line message is written for the user, and needs no stack trace. */
export class UserError extends Error {
  override name = "UserError";
  /** A next step that only the command line adds to the message. */
  readonly inTerminal?: string;

  constructor(message: string, options?: ErrorOptions & { inTerminal?: string }) {
    super(message, options);
    this.inTerminal = options?.inTerminal;
  }
}

/** A row of the index does not hold what was written to it. The store cures that by building the index again. */
export class DamagedIndexError extends Error {
  override name = "DamagedIndexError";
}

/** Parses JSON that was read from the index. SQLite has no checksums, so this is where damage within a page shows. */
export function parseIndexed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new DamagedIndexError("The index holds a damaged row.");
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Whether work ended because its AbortSignal was aborted, which is no failure to report. */
export const isCancellation = (error: unknown): boolean => error instanceof Error && error.name === "AbortError";
