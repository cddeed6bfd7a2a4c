/** A secret's place in a text. */
export interface Match {
  start: number;
  end: number;
  /** In lower case, as "password" or "github token". */
  kind: string;
  /** The name of the variable, field or header that holds it. */
  label?: string;
}

export const PRIVATE_KEY_KIND = "private key";
/** Nothing but its looks says that it is a secret. */
export const RANDOM_KIND = "random value";
