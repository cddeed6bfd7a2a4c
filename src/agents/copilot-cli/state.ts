import type { Described } from "../calls/described";
import type { Json } from "../json";
import type { Recorder } from "../recorder";
import type { Ledger } from "./usage";

export interface State {
  cwd?: string;
  /** The record that gave `cwd`. Events are read back together with it. */
  cwdSpan?: number[];
  model?: string;
  /** Permission prompts of open calls. The wait for an answer is not the tool's time. */
  asks: { requestId?: string; callId: string; askedAt?: string; waitedMs?: number }[];
  /** The last command that the person ran, which is no call of the model's. */
  userCallId?: string;
  ledger: Ledger;
}

export const freshState = (): State => ({ asks: [], ledger: { counted: [] } });

/** One event being read, with all that its reader needs. */
export interface Reading {
  data: Json;
  at: { id: string; timestamp?: string; subagent?: string };
  state: State;
  out: Recorder;
  /** VS Code writes the same events, with other tools. */
  describe: (name: string, input: unknown, cwd: string | undefined) => Described;
}
