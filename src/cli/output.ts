import { terminalJson, terminalLine } from "../report/terminal-text";

/** In terminal cells. A pipe or file has no edge, unless COLUMNS gives it one. */
export function outputWidth(): number {
  const width = process.stdout.isTTY ? process.stdout.columns : Number(process.env.COLUMNS);
  return width >= 1 ? Math.floor(width) : Infinity;
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(terminalJson(value, process.stdout.isTTY ? 2 : 0));
}

export function printError(message: string): void {
  process.stderr.write(`backstory: ${terminalLine(message).trim()}\n`);
}

/** A reader that stops early, as `head` does, is no failure. A full disk is. */
export function watchOutput(fail: (error: Error) => void): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") fail(error);
  });
  // There is nowhere left to report this one.
  process.stderr.on("error", () => undefined);
}
