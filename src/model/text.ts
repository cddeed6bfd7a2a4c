/** At most `most` characters, ending in "…" if cut, and never in half a surrogate pair. */
export function clip(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text
    .slice(0, most - 1)
    .replace(/[\uD800-\uDBFF]$/, "")
    .trimEnd()}…`;
}

/** The opening of a text of any length, on one line. */
export const oneLine = (text: string, most: number): string =>
  clip(
    text
      .trimStart()
      .slice(0, most * 8)
      .replace(/\s+/g, " ")
      .trim(),
    most,
  );

/** By code unit, so that an order is the same in every locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export const timestampOf = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString();

/** What is unknown is absent: drops the fields that are undefined or null. */
export function present<T extends object>(fields: { [K in keyof T]: T[K] | null }): T {
  const kept: Partial<T> = {};
  for (const name in fields) {
    const value = fields[name];
    if (value !== undefined && value !== null) kept[name] = value;
  }
  return kept as T;
}

/** A line without its white space. To blame, two lines are the same if these are. */
export const withoutSpace = (line: string): string => line.replace(/\s+/g, "");

/** Colours, cursor moves, titles and links, whose arguments would otherwise stay behind as litter. */
// eslint-disable-next-line no-control-regex -- it exists to find control characters
const ESCAPE_SEQUENCE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

export const withoutEscapes = (text: string): string =>
  text.includes("\x1b") || text.includes("\x9b") ? text.replace(ESCAPE_SEQUENCE, "") : text;
