// A Jupyter notebook keeps a cell's source in JSON, as one string or as a list of lines, and tools differ in which they
// write. Blame compares the lines of source.
import type { Hunk } from "../model/changes";

const JSON_STRING = /^\s*("source":\s*)?(".*")(,?)\s*$/;

export const isNotebook = (text: string): boolean => /^\s*\{/.test(text) && /^ *"nbformat": \d/m.test(text);

function decoded(literal: string): string | undefined {
  try {
    return JSON.parse(literal) as string;
  } catch {
    // A field with its value also begins and ends with a quote.
    return undefined;
  }
}

/** The lines that one line of a notebook stands for. */
export function sourceLinesIn(line: string): string[] {
  const [, field, literal, comma = ""] = JSON_STRING.exec(line) ?? [];
  const lines = literal === undefined ? undefined : decoded(literal)?.replace(/\n$/, "").split("\n");
  if (!lines) return [line];
  return field ? ['"source": [', ...lines, `]${comma}`] : lines;
}

export function withSourceLines(hunk: Hunk): Hunk {
  const lines = hunk.lines.flatMap((marked) => sourceLinesIn(marked.slice(1)).map((line) => marked.charAt(0) + line));
  return { ...hunk, lines };
}
