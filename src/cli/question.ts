import { createInterface } from "node:readline/promises";
import { terminalLine } from "../report/terminal-text";

export const PLAIN_YES = /^\s*y(?:es)?\s*$/i;

/** Asks on stderr, so that stdout holds only the answer. `yes` matches the replies that agree. */
export async function confirmed(question: string, yes: RegExp): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return yes.test(await terminal.question(`${terminalLine(question)} [y/N] `));
  } finally {
    terminal.close();
  }
}
