import { createHash } from "node:crypto";
import type { Recorder } from "../recorder";

/** The earlier records that an event's identity, kind and paths come from. */
type Basis = "header" | "scope" | "folder" | "total";

export interface State {
  /** The id of this file's own thread, once its header has been read. */
  thread?: string;
  /** The thread's id, if it is a subagent. */
  subagent?: string;
  /** The thread was spawned by a subagent, and does not name the session above them. */
  isNested?: boolean;
  /** The file goes on with a thread that was reverted. */
  isRevert?: boolean;
  /** Records have no wrapper, no events beside them, and are never copied. */
  isBare?: boolean;
  /** In a subagent: the first ordinal that is not a copy. */
  ownFrom?: number;
  /** When the thread began, in milliseconds. */
  began?: number;
  /** The thread began from another thread's history. */
  isDerived?: boolean;
  /** The turn is a copy of the parent's. */
  inCopy?: boolean;
  /** The running total is the parent's, until the model first answers here. */
  inheritsTotal?: boolean;
  /** The turn's id; in versions without one, the id of the thread that the history began in. */
  scope: string;
  cwd?: string;
  model?: string;
  /** The running total of tokens. */
  total?: number[];
  /** The turn in which each request has a record of its own. */
  itemisedTurn?: string;
  /** The request that the running total counted last. */
  counted?: string;
  /** Where a prompt was taken from the message that has its images. */
  pictured?: string;
  /** Scripts, patches, and commands left running: the calls that later items may belong to. */
  running: string[];
  /** The commands among them, each with the id that `write_stdin` knows it by and the record that gave that. */
  processes?: { id: string; callId: string; span: [offset: number, length: number] }[];
  basis: Partial<Record<Basis, [offset: number, length: number]>>;
}

export const freshState = (): State => ({ scope: "", running: [], basis: {} });

export function renewBasis(state: State, out: Recorder): void {
  out.basis = [...new Map(Object.values(state.basis))].flat();
}

/** Notes that events from here on depend on the record being read. */
export function restOn(role: Basis, state: State, out: Recorder): void {
  state.basis[role] = [out.offset, out.length];
  renewBasis(state, out);
}

/** What the readers of one record share. */
export interface Reading {
  state: State;
  out: Recorder;
  timestamp?: string;
  /** The position of the record in its file. */
  position: number;
}

/** Where a record stands in the conversation. A fork's copy has new times and offsets, but the same turns and totals. */
export const momentOf = ({ state, position }: Reading): string =>
  `${state.scope}/${state.isBare ? String(position) : (state.total?.join() ?? "")}`;

/** The fields of an event that is known by its text, as most have no id. */
export function textEvent<Kind extends string>(kind: Kind, text: string, reading: Reading) {
  const id = `${momentOf(reading)}/${kind}/${createHash("sha1").update(text).digest("base64")}`;
  return { kind, id, timestamp: reading.timestamp, subagent: reading.state.subagent, text };
}
