import { messageOf, UserError } from "../model/errors";

/** As SQLite and the system word them. SQLite reports a quota or a limit on a file's size as an I/O error. */
const CAUSES = [
  { sign: /disk is full|disk I\/O error|^(?:ENOSPC|EDQUOT|EFBIG)\b/, advice: "Its disk may be full: free some space" },
  {
    sign: /readonly database|unable to open database file|^EROFS\b/,
    advice: "It may be read-only: allow writing to it",
  },
];
const NO_PERMISSION = /^(?:EACCES|EPERM)\b/;

/** The one message for a store that cannot be written, if that is what this error means. */
export function writeFailure(store: string, error: unknown): UserError | undefined {
  if (error instanceof UserError) return undefined;
  const message = messageOf(error);
  const isDenied = NO_PERMISSION.test(message) && message.includes(store);
  const cause = isDenied ? CAUSES[1] : CAUSES.find(({ sign }) => sign.test(message));
  if (!cause) return undefined;
  return new UserError(
    `The store in ${store} cannot be written (${message}). ${cause.advice}, or choose another with BACKSTORY_HOME. ` +
      "What it holds is kept.",
    { cause: error },
  );
}
