// Most agents number the lines of a file that they read, each with its own mark after the number.

const NUMBERED_LINE = /^ *\d+([→\t|])/m;

export const lineNumberMarkIn = (output: string): string | undefined => NUMBERED_LINE.exec(output)?.[1];

/** For the output of a call of any kind, which may have numbers with several marks. */
export const withoutAnyLineNumbers = (output: string): string => output.replace(new RegExp(NUMBERED_LINE, "gm"), "");
