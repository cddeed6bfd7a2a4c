// Anyone who can push may have written a shared file. What fails these checks throws, which costs its record.
import { joinPath } from "../../model/paths";
import { isSharedPath } from "../../model/shared-format";

const LONGEST_NAME = 300;
/** Control characters, and those that turn the direction of text. */
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/u;

export function required<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`${what} is missing or not valid`);
  return value;
}

export const oneOf = <T>(choices: readonly T[], value: unknown): T | undefined =>
  choices.find((choice) => choice === value);

export const flag = (value: unknown): true | undefined => (value === true ? true : undefined);

export const whole = (value: unknown): number | undefined =>
  typeof value === "number" && Number.isSafeInteger(value) && value >= 0 ? value : undefined;

export const matching = (pattern: RegExp, value: unknown): string | undefined =>
  typeof value === "string" && pattern.test(value) ? value : undefined;

/** One short, printable line. */
export const label = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" && value.length <= LONGEST_NAME && !UNPRINTABLE.test(value)
    ? value
    : undefined;

/** Git would take a name that begins with a dash for an option. */
export const branchName = (value: unknown): string | undefined => matching(/^[^\s-]\S*$/, label(value));

export const commitId = (value: unknown): string | undefined => matching(/^[0-9a-f]{4,64}$/, value);

/** "." is the root itself. */
export function pathIn(root: string, value: unknown): string {
  if (value === ".") return root;
  if (typeof value !== "string" || !isSharedPath(value)) throw new Error("a path does not lie in the repository");
  return joinPath(root, value);
}

export const optionalPathIn = (root: string, value: unknown): string | undefined =>
  value === undefined ? undefined : pathIn(root, value);
