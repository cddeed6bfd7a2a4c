import { messageOf } from "../../model/errors";
import { isObject, type Json, parseJson } from "../json";
import type { Bytes } from "./bytes";
import { jsonRefusal } from "./json-limits";
import { inMebibytes, LIMITS } from "./limits";
import { salvage } from "./salvage";

const NEWLINE = 0x0a;
const CHUNK_BYTES = 1 << 20;
const QUOTED_CHARACTERS = 100;

/** Where reading goes on. */
export interface Cursor {
  offset: number;
  /** The number of the line that `offset` is in, from 1. */
  line: number;
  /** The line at `offset` has been counted: it began with a whole record, and had no end yet. */
  counted?: boolean;
}

/** Bytes of a line, from the first to the one after the last, without which it is still JSON. */
export type Cut = [start: number, end: number];
export type Cutter = (line: Buffer) => Cut | undefined;
/** A shorter line is decoded sooner than it is searched. */
const WORTH_CUTTING_BYTES = 2048;

export interface LineSink {
  /** Finds a part of a long line that need not be decoded. */
  cut?: Cutter;
  /** May throw: that costs the record. */
  record(record: Json, offset: number, length: number): void;
  countLine(): void;
  skipLine(line: number, why: string): void;
}

/** A last line that is cut short. It is left for the next read, when it may be whole. */
export interface TornLine {
  line: number;
  counted: boolean;
  quote: string;
}

const quote = (text: Buffer) => text.toString("utf8", 0, QUOTED_CHARACTERS * 4).slice(0, QUOTED_CHARACTERS);

class LineReader {
  constructor(
    private readonly cursor: Cursor,
    private readonly sink: LineSink,
  ) {}

  finishedLine(buffer: Buffer, start: number, end: number): void {
    const shortened = end - start >= WORTH_CUTTING_BYTES ? this.shortened(buffer.subarray(start, end)) : undefined;
    const record = shortened ?? (end > start ? parseJson(buffer.toString("utf8", start, end)) : undefined);
    if (isObject(record)) this.deliver(record, 0, end - start);
    else if (end > start) {
      const { found, lost } = salvage(buffer.subarray(start, end), true);
      for (const part of found) this.deliver(part.record, part.start, part.end - part.start);
      if (lost.length > 0) this.skip(`${jsonRefusal(lost.toString("latin1")) ?? "not a JSON record"}: ${quote(lost)}`);
    }
    this.nextLine(end - start);
  }

  lastLine(text: Buffer): TornLine | undefined {
    const { found, lost } = salvage(text, false);
    for (const part of found) this.deliver(part.record, part.start, part.end - part.start);
    this.cursor.offset += found.at(-1)?.end ?? 0;
    const { line, counted = false } = this.cursor;
    return lost.length > 0 ? { line, counted, quote: quote(lost) } : undefined;
  }

  /** Passes over a line without holding it. `buffer` is full of its beginning. */
  overlongLine(bytes: Bytes, buffer: Buffer): TornLine | undefined {
    const opening = quote(buffer);
    const chunk = buffer.subarray(0, CHUNK_BYTES);
    for (let length = buffer.length, read; (read = bytes.read(chunk, 0, this.cursor.offset + length)); length += read) {
      const end = chunk.subarray(0, read).indexOf(NEWLINE);
      if (end < 0) continue;
      this.skip(`longer than ${inMebibytes(LIMITS.lineBytes)}: ${opening}`);
      this.nextLine(length + end);
      return undefined;
    }
    return { line: this.cursor.line, counted: this.cursor.counted ?? false, quote: opening };
  }

  private shortened(line: Buffer): unknown {
    const cut = this.sink.cut?.(line);
    return cut && parseJson(line.toString("utf8", 0, cut[0]) + line.toString("utf8", cut[1]));
  }

  private deliver(record: Json, start: number, length: number): void {
    this.count();
    try {
      this.sink.record(record, this.cursor.offset + start, length);
    } catch (error) {
      this.skip(messageOf(error));
    }
  }

  private count(): void {
    if (!this.cursor.counted) this.sink.countLine();
    this.cursor.counted = true;
  }

  private skip(why: string): void {
    this.count();
    this.sink.skipLine(this.cursor.line, why);
  }

  private nextLine(length: number): void {
    this.cursor.offset += length + 1;
    this.cursor.line++;
    this.cursor.counted = false;
  }
}

/** Reads records from `cursor` on and moves it: to the file's end, or to the end of a line after `budget` bytes. */
export function readLines(
  bytes: Bytes,
  cursor: Cursor,
  sink: LineSink,
  budget = Infinity,
): { atEnd: boolean; torn?: TornLine } {
  const reader = new LineReader(cursor, sink);
  const stop = cursor.offset + budget;
  let buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, budget, Math.max(bytes.size - cursor.offset, 0) + 1));
  let held = 0;
  while (cursor.offset < stop) {
    const read = bytes.read(buffer, held, cursor.offset + held);
    const filled = buffer.subarray(0, held + read);
    if (read === 0) return { atEnd: true, torn: reader.lastLine(filled) };
    let start = 0;
    for (let end = filled.indexOf(NEWLINE, held); end >= 0; end = filled.indexOf(NEWLINE, start)) {
      reader.finishedLine(filled, start, end);
      start = end + 1;
    }
    held = filled.length - start;
    if (held < buffer.length) buffer.copyWithin(0, start, filled.length);
    else if (held <= LIMITS.lineBytes) buffer = Buffer.concat([buffer], Math.min(held * 4, LIMITS.lineBytes + 1));
    else {
      const torn = reader.overlongLine(bytes, buffer);
      if (torn) return { atEnd: true, torn };
      held = 0;
    }
  }
  return { atEnd: false };
}

const SEARCH_OVERLAP = 256;

/** Whether the bytes before `offset` have a `field` with this string value. It searches backwards, and decodes nothing. */
export function hasFieldBefore(bytes: Bytes, offset: number, field: string, value: string): boolean {
  const needle = Buffer.from(JSON.stringify(value));
  const named = new RegExp(`"${field}"\\s*:\\s*$`);
  const buffer = Buffer.allocUnsafe(Math.min(offset, CHUNK_BYTES) + SEARCH_OVERLAP);
  for (let end = offset; end > 0; end -= CHUNK_BYTES) {
    const start = Math.max(0, end - CHUNK_BYTES - SEARCH_OVERLAP);
    const chunk = buffer.subarray(0, Math.min(end - start, bytes.read(buffer, 0, start)));
    for (let at = chunk.indexOf(needle); at >= 0; at = chunk.indexOf(needle, at + 1)) {
      if (named.test(chunk.toString("latin1", Math.max(0, at - field.length - 8), at))) return true;
    }
  }
  return false;
}
