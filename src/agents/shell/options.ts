import type { Text } from "./words";

export interface Arguments {
  /** By name without dashes, with a value for each use: "" if it takes none. */
  options: Map<string, Text[]>;
  operands: Text[];
}

export const names = (list: string): ReadonlySet<string> => new Set(list.split(" "));

export const hasAny = ({ options }: Arguments, ...wanted: string[]): boolean =>
  wanted.some((name) => options.has(name));

export const valuesOf = ({ options }: Arguments, ...wanted: string[]): Text[] =>
  wanted.flatMap((name) => options.get(name) ?? []);

/** Splits as getopt does. `valued` options take a value. With `leading`, the first operand ends the options. */
export function splitArguments(words: readonly Text[], valued?: ReadonlySet<string>, leading = false): Arguments {
  const options = new Map<string, Text[]>();
  const operands: Text[] = [];
  const add = (name: string, value: Text) => options.get(name)?.push(value) ?? options.set(name, [value]);
  let ended = false;
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    if (ended || !word?.startsWith("-") || word === "-") {
      operands.push(word);
      ended ||= leading;
    } else if (word === "--") ended = true;
    else if (word.startsWith("--")) {
      const [, name = "", value] = /^--([^=]*)(?:=([^]*))?/.exec(word) ?? [];
      add(name, value ?? (valued?.has(name) ? words[++at] : ""));
    } else {
      for (let letter = 1; letter < word.length; letter++) {
        const name = word.charAt(letter);
        add(name, valued?.has(name) ? word.slice(letter + 1) || words[++at] : "");
        if (valued?.has(name)) break;
      }
    }
  }
  return { options, operands };
}

export const hasOnly = ({ options }: Arguments, allowed: ReadonlySet<string>): boolean =>
  [...options.keys()].every((name) => allowed.has(name));
