// What may have happened to a file's bytes on their way into a transcript.
import { splitLines } from "../changes";
import { isCrlf, withCrlf } from "../rebuild/apply";
import type { FileStep } from "./file-step";

const BOM = "\uFEFF";
type Endings = "lf" | "crlf" | "mixed";

function endingsOf(text: string | undefined): Endings | undefined {
  if (!text?.includes("\n")) return undefined;
  return isCrlf(text) ? "crlf" : text.includes("\r\n") ? "mixed" : "lf";
}

export const hasMixedEndings = (text: string): boolean => endingsOf(text) === "mixed";

/** Only in such a text do all tools that work line by line leave the same bytes. */
export const isPlain = (text: string): boolean => text.endsWith("\n") && !text.includes("\r") && !text.startsWith(BOM);

export const textsOf = ({ read, change }: FileStep): string[] =>
  [read, change?.before, change?.kind === "append" ? undefined : change?.after].filter((text) => text !== undefined);

/** A new file gets the bytes that the agent gave, but a tool may fit a rewrite to the old file's line endings. */
export const mayLackReturns = (step: FileStep, text: string): boolean =>
  !!step.dropsCarriageReturns && step.change?.kind !== "create" && endingsOf(text) === "lf";

/** For each place in a list, the last value so far that is defined. */
function carried<T>(values: readonly (T | undefined)[]): (T | undefined)[] {
  let last: T | undefined;
  return values.map((value) => (last = value ?? last));
}

/** Puts back the line endings that an agent dropped, by the file's exact texts before and after. */
export class RecordedBytes {
  private readonly earlier: (Endings | undefined)[];
  private readonly later: (Endings | undefined)[];
  private readonly hasBom: boolean;

  /** `kept` is an exact text of the file from outside the transcripts, such as today's. */
  constructor(
    private readonly steps: readonly FileStep[],
    kept: string | undefined,
  ) {
    const exact = steps.map((step) => endingsOf(textsOf(step).findLast((text) => !mayLackReturns(step, text))));
    this.earlier = carried(exact);
    this.later = carried([...exact, endingsOf(kept)].reverse()).reverse();
    this.hasBom = [kept, ...steps.flatMap(textsOf)].some((text) => text?.startsWith(BOM));
  }

  /** The likeliest bytes of a text that the step at this index recorded, and whether any others are possible. */
  of(recorded: string, at: number): { text: string; isCertain: boolean } {
    const step = this.steps[at];
    const mayLackBom = this.hasBom && !recorded.startsWith(BOM) && step?.change?.kind !== "create";
    if (!step || !mayLackReturns(step, recorded)) return { text: recorded, isCertain: !mayLackBom };
    const earlier = this.earlier[at] ?? this.later[at] ?? "lf";
    const isSettled = earlier !== "mixed" && earlier === (this.later[at] ?? earlier);
    return { text: earlier === "crlf" ? withCrlf(recorded) : recorded, isCertain: isSettled && !mayLackBom };
  }
}

/** What stands for a secret or a local path in a published or shared transcript, and for bytes that are not UTF-8. */
const STAND_IN = /REDACTED|\[masked\]|\[path:\w+\]|[\0\uFFFD]|\p{Surrogate}/u;

/** The lines that may not be the file's own. */
export const suspectLines = (text: string): string[] =>
  STAND_IN.test(text) ? splitLines(text).filter((line) => STAND_IN.test(line)) : [];
