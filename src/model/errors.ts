/** A failure whose one-line message is written for the user, and needs no stack trace. */
export class UserError extends Error {
  override name = "UserError";
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Whether work ended because its AbortSignal was aborted, which is no failure to report. */
export const isCancellation = (error: unknown): boolean => error instanceof Error && error.name === "AbortError";
