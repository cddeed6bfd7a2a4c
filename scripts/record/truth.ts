// What happened in a recording, known from the story and the mock. Nothing here comes from a reader.
import type { Outcome, ToolKind } from "../../src/model/events";
import { splitLines } from "../../src/model/changes";

export interface TrueCall {
  part: "first" | "subagent" | "resumed";
  name: string;
  kind: ToolKind;
  outcome: Outcome;
  /** The file that it names, in the repository. */
  file?: string;
}

/** The tokens of one request. `input` excludes the cache, and `output` includes the reasoning. */
export interface TrueRequest {
  input: number;
  cacheRead: number;
  output: number;
  /** It was no part of the conversation: it asked for a title, say. */
  isAside?: true;
}

export interface TrueLine {
  text: string;
  /** The index of the call that wrote it; absent if it was there before. */
  call?: number;
}

export interface Truth {
  agent: string;
  package: string;
  version: string;
  model: string;
  prompts: string[];
  /** Backstory's command, with which the program went on with the session. */
  resumedWith?: string[];
  calls: TrueCall[];
  requests: TrueRequest[];
  countsAsides?: true;
  /** The output tokens of each request that the agent does not record. */
  unrecordedOutput?: number;
  files: Record<string, TrueLine[]>;
}

/** The files after the steps. No two lines of the story's files are alike, so a line's text tells who wrote it. */
export function filesAfter(
  first: Record<string, string>,
  steps: { file?: string; change?(before: string): string }[],
): Truth["files"] {
  const files: Truth["files"] = {};
  for (const [file, text] of Object.entries(first)) files[file] = splitLines(text).map((line) => ({ text: line }));
  for (const [call, { file, change }] of steps.entries()) {
    if (!file || !change) continue;
    const before = files[file] ?? [];
    const after = splitLines(change(textOf(before)));
    files[file] = after.map((text) => before.find((line) => line.text === text) ?? { text, call });
  }
  return files;
}

export const textOf = (lines: TrueLine[]) => lines.map(({ text }) => `${text}\n`).join("");
