import type { Outcome, SessionEvent, ToolKind, Usage } from "./events";
import { promptExcerpt } from "./prompts";
import type { Tokens } from "./session";
import { oneLine } from "./text";

/** An event or a usage without its long text: enough to count it and to draw its row. The index holds these. */
export interface Facts extends Tokens {
  kind: SessionEvent["kind"] | "usage";
  /** Milliseconds since 1970. */
  time?: number;
  subagent?: string;
  model?: string;
  /** Characters of an event, tokens of a usage; so is `output`. */
  input?: number;
  cacheWriteHour?: number;
  isTotal?: 1;
  isFast?: 1;
  isPartial?: 1;
  costUsd?: number;
  /** A `RunningCost` as JSON. */
  soFar?: string;
  /** The opening of a prompt or a command, or a call's target. */
  excerpt?: string;
  approves?: string;
  name?: string;
  toolKind?: ToolKind;
  outcome?: Outcome;
  unanswered?: string;
  durationMs?: number;
  spawned?: string;
  /** A `Failure` as JSON. */
  failure?: string;
}

/** The tool or command, the kind of error, and the line of the output that shows it. */
export type Failure = [what: string, cause: string, line: string];

const TARGET_LENGTH = 120;

export function factsOf(event: SessionEvent | Usage): Facts {
  const { kind, subagent, timestamp } = event;
  const time = timestamp === undefined ? undefined : Date.parse(timestamp);
  switch (event.kind) {
    case "usage": {
      const { model, input, output, cacheRead, cacheWrite, cacheWriteHour, costUsd } = event;
      return {
        kind,
        time,
        subagent,
        model,
        input,
        output,
        cacheRead,
        cacheWrite,
        cacheWriteHour,
        costUsd,
        isTotal: event.isTotal && 1,
        isFast: event.isFast && 1,
        isPartial: event.isPartial && 1,
        soFar: event.soFar && JSON.stringify(event.soFar),
      };
    }
    case "tool": {
      const { name, toolKind, outcome, unanswered, durationMs, model, spawned, target } = event;
      const input = typeof event.input === "string" ? event.input.length : JSON.stringify(event.input ?? null).length;
      const output = event.output?.length;
      const excerpt = target && oneLine(target, TARGET_LENGTH);
      const call = { name, toolKind, outcome, unanswered, durationMs, spawned };
      return { kind, time, subagent, model, input, output, excerpt, ...call };
    }
    case "prompt":
    case "command":
    case "feedback":
      return { kind, time, input: event.text.length, excerpt: promptExcerpt(event.text), approves: event.approves };
    case "reply":
    case "thinking":
      return { kind, time, subagent, output: event.text.length };
    default:
      return { kind, time, subagent, input: event.text.length };
  }
}

export const TOKEN_KINDS = ["input", "cacheRead", "cacheWrite", "output"] as const;

/** A count that neither side knows stays unknown. */
export function addTokens(sum: Tokens | undefined, more: Tokens | undefined): Tokens | undefined {
  if (!more) return sum;
  // Spelled out: a loop over the names is several times slower, and analytics add up very many of these.
  const { input, cacheRead, cacheWrite, output } = more;
  if (input !== undefined) (sum ??= {}).input = (sum.input ?? 0) + input;
  if (cacheRead !== undefined) (sum ??= {}).cacheRead = (sum.cacheRead ?? 0) + cacheRead;
  if (cacheWrite !== undefined) (sum ??= {}).cacheWrite = (sum.cacheWrite ?? 0) + cacheWrite;
  if (output !== undefined) (sum ??= {}).output = (sum.output ?? 0) + output;
  return sum;
}

/** Of all kinds together. */
export const sumOfKinds = ({ input = 0, cacheRead = 0, cacheWrite = 0, output = 0 }: Tokens = {}): number =>
  input + cacheRead + cacheWrite + output;
