import { approvedPart } from "../model/choices/choices";
import { messageOf } from "../model/errors";
import { type Prompt, saysLess, type SessionEvent, type ToolCall, type Usage } from "../model/events";
import { isContinuation, isMereApproval, promptExcerpt } from "../model/prompts";
import type { SourceMeta, SourceStats } from "../model/source";
import { clip } from "../model/text";
import { elapsedMs, isoTime, type Json, nestsDeeperThan } from "./json";
import type { Bytes } from "./reading/bytes";
import { type Cursor, type Cutter, hasFieldBefore, readLines, type TornLine } from "./reading/json-lines";
import { LIMITS } from "./reading/limits";

export interface Recorded<T = SessionEvent | Usage> {
  event: T;
  /** In a log, the records that made it: offset, length, offset, length… */
  spans: number[];
  /** The branch that the transcript had named last when the event came. */
  branch?: string;
}

/** What a recorder carries from one step to the next. */
export interface RecorderState {
  meta: SourceMeta;
  stats: SourceStats;
  open: [callId: string, Recorded<ToolCall>][];
  lastReply?: string;
  lastTask?: string;
}

const KEPT_REPLY = 6000;
const MOST_UNKNOWN_TYPES = 50;
/** A call's row is headed by its name. */
const VISIBLE = /[^\s\p{C}]/u;

/** Collects what a reader finds. An event that is added again replaces the earlier one, in its place. */
export class Recorder {
  readonly meta: SourceMeta;
  readonly stats: SourceStats;
  readonly recorded = new Map<string, Recorded>();
  /** The byte offset of the record being read. With the session's id, it identifies an event that has no id. */
  offset = 0;
  length = 0;
  /** The spans of earlier records that new events cannot be read back without, such as the one that names the folder. */
  basis: readonly number[] = [];
  private bytes?: Bytes;
  private readonly open: Map<string, Recorded<ToolCall>>;
  /** An open call may be missing from `recorded`: it is from an earlier step, or repeats an answered one. */
  private hasUnlistedCalls: boolean;
  private lastReply?: string;
  private lastTask?: string;

  constructor(saved?: RecorderState) {
    this.meta = saved?.meta ?? {};
    this.stats = saved?.stats ?? { totalLines: 0, skippedLines: 0, warnings: [] };
    this.open = new Map(saved?.open);
    this.hasUnlistedCalls = this.open.size > 0;
    this.lastReply = saved?.lastReply;
    this.lastTask = saved?.lastTask;
  }

  /** Notes that the session was active at this time, and returns it in ISO form. */
  time(value: unknown): string | undefined {
    const time = isoTime(value);
    if (time === undefined) return undefined;
    const { meta } = this;
    if (meta.endTime === undefined || time > meta.endTime) meta.endTime = time;
    if (meta.startTime === undefined || time < meta.startTime) meta.startTime = time;
    return time;
  }

  add(event: SessionEvent | Usage): void {
    this.keep({ event, spans: this.spans(), branch: this.meta.branch });
  }

  /** Adds a call whose result a later record will bring. Until then it is unanswered. */
  openCall(callId: string, call: ToolCall): void {
    call.unanswered = callId;
    const entry = { event: call, spans: this.spans(), branch: this.meta.branch };
    this.keep(entry);
    this.open.set(callId, entry);
  }

  /** An open call, only to be looked at. */
  peekCall(callId: string): Readonly<ToolCall> | undefined {
    return this.open.get(callId)?.event;
  }

  /** An open call, to be changed in place with what this record says. */
  amendCall(callId: string): ToolCall | undefined {
    const entry = this.open.get(callId);
    if (!entry) return undefined;
    const { spans } = entry;
    if (this.length > 0 && spans[spans.length - 2] !== this.offset) {
      // Most calls have two records. A push would leave room for many more, in each of thousands of arrays.
      if (spans.length === 2) entry.spans = [spans[0] ?? 0, spans[1] ?? 0, this.offset, this.length];
      else spans.push(this.offset, this.length);
    }
    if (this.hasUnlistedCalls) this.recorded.set(entry.event.id, entry);
    return entry.event;
  }

  /** Like `amendCall`, for its result. With the result's time, the call gets its duration. */
  answerCall(callId: string, timestamp?: string): ToolCall | undefined {
    const call = this.amendCall(callId);
    if (!call) return undefined;
    this.open.delete(callId);
    call.unanswered = undefined;
    if (timestamp && call.timestamp) call.durationMs ??= elapsedMs(call.timestamp, timestamp);
    return call;
  }

  /** Counts a record type that the reader does not know, so that a change of format shows. */
  unknownType(type: unknown): void {
    const counts = (this.stats.unknownTypes ??= {});
    const name = typeof type === "string" && !(type in Object.prototype) ? clip(type, 60) : "(no type)";
    if (name in counts || Object.keys(counts).length < MOST_UNKNOWN_TYPES) counts[name] = (counts[name] ?? 0) + 1;
  }

  warn(warning: string): void {
    const { warnings } = this.stats;
    if (warnings.length < LIMITS.warningsPerSource) warnings.push(warning);
    else warnings[LIMITS.warningsPerSource] = "further problems are not listed";
  }

  /** Reads one item of a document. If that throws, it costs only the item. */
  attempt(read: () => void): void {
    try {
      read();
    } catch (error) {
      this.warn(messageOf(error));
    }
  }

  /** Whether an earlier record of this log has a `field` with this value. Slow: it searches the file. */
  sawEarlier(field: string, value: string): boolean {
    return this.bytes !== undefined && hasFieldBefore(this.bytes, this.offset, field, value);
  }

  /** Hands each JSON line from `cursor` on to `take`, and counts the lines. */
  readLines(
    bytes: Bytes,
    cursor: Cursor,
    take: (record: Json) => void,
    budget?: number,
    cut?: Cutter,
  ): ReturnType<typeof readLines> {
    this.bytes = bytes;
    const sink = {
      cut,
      record: (record: Json, offset: number, length: number) => {
        this.at(offset, length);
        take(record);
      },
      countLine: () => this.stats.totalLines++,
      skipLine: (line: number, why: string) => {
        this.stats.skippedLines++;
        this.warn(`line ${String(line)}: ${why}`);
      },
    };
    const result = readLines(bytes, cursor, sink, budget);
    this.at(0, 0);
    return result;
  }

  at(offset: number, length: number): void {
    this.offset = offset;
    this.length = length;
  }

  save(): RecorderState {
    const { meta, stats, lastTask } = this;
    return { meta, stats, open: [...this.open], lastTask, lastReply: this.lastReply?.slice(-KEPT_REPLY) };
  }

  private spans(): number[] {
    if (this.length === 0) return [];
    return this.basis.length > 0 ? [...this.basis, this.offset, this.length] : [this.offset, this.length];
  }

  /** A prompt that names no task of its own gets the one that it stands for. */
  private explain(prompt: Prompt): void {
    if (isContinuation(prompt.text)) prompt.approves = this.lastTask;
    else if (this.lastReply && isMereApproval(prompt.text)) {
      prompt.approves = approvedPart(this.lastReply.slice(-KEPT_REPLY), prompt.text);
    }
    this.lastTask = prompt.approves ?? promptExcerpt(prompt.text);
  }

  private keep(entry: Recorded): void {
    const { event } = entry;
    if (event.kind === "tool" && nestsDeeperThan(event.input, LIMITS.inputNesting)) {
      throw new Error(`a tool's input nests deeper than ${String(LIMITS.inputNesting)} levels`);
    }
    if (event.kind === "tool" && !VISIBLE.test(event.name)) event.name = "unknown";
    if (event.kind === "reply" && !event.subagent) this.lastReply = event.text;
    if (event.kind === "prompt" && event.text) this.explain(event);
    const model = "model" in event ? event.model : undefined;
    if (model && !this.meta.models?.includes(model)) (this.meta.models ??= []).push(model);
    const known = this.recorded.get(event.id);
    if (!known || !saysLess(event, known.event)) this.recorded.set(event.id, entry);
    else if (event.kind === "tool") this.hasUnlistedCalls = true;
  }
}

/** The statistics with a cut-off last line added. It is not in the saved state, as it may yet be completed. */
export function withTornLine(stats: SourceStats, torn: TornLine | undefined): SourceStats {
  if (!torn) return stats;
  return {
    ...stats,
    totalLines: stats.totalLines + (torn.counted ? 0 : 1),
    skippedLines: stats.skippedLines + 1,
    warnings: [...stats.warnings, `line ${String(torn.line)}: truncated final line: ${torn.quote}`],
  };
}

/** Shorter ids, such as `call_0`, recur in unrelated sessions. */
const SHORTEST_UNIQUE_ID = 16;

/** An event's identity from the agent's id for it. `when` and `what` tell recurring ids apart, and must survive a fork. */
export const identity = (id: string, when: string | undefined, what?: string): string =>
  id.length >= SHORTEST_UNIQUE_ID ? id : `${id}@${when ?? ""}${what ?? ""}`;
