/** A failure whose one-line message is written for the user, and needs no stack trace. */
export class UserError extends Error {
  override name = "UserError";
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
