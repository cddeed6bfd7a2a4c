// Tells a file's format from its content. Agents copy each other's formats, so several readers may take one file.
import { sumOf } from "../model/collections";
import type { Opening, Source } from "./agent";
import { type Reader, READERS } from "./agents";
import type { Json } from "./json";
import { disk, slice } from "./reading/bytes";
import { readStep } from "./reading/read-source";
import { Recorder } from "./recorder";

const OPENING_BYTES = 64 * 1024;
const LINES_AT_A_TIME_BYTES = 8 * 1024;
/** A first record can be long, and bookkeeping or damage can come before it. */
const LONGER_OPENING_BYTES = 16 * 1024 * 1024;
const MOST_RECORDS = 1000;

/** How much of the file's start a reader understands: the events that it finds, less the records that it cannot place. */
function fitOf({ format }: Reader, source: Source): number {
  try {
    const { recorded, stats } = readStep(format, source, undefined, OPENING_BYTES);
    return recorded.length - stats.skippedLines - sumOf(Object.values(stats.unknownTypes ?? {}), (count) => count);
  } catch {
    return -Infinity;
  }
}

function bestOf(readers: readonly Reader[], opening: Opening, source: Source): Reader | undefined {
  const signed = readers.filter(({ format }) => format.isSigned?.(opening, source.path));
  const rivals = signed.length > 0 ? signed : readers;
  if (rivals.length <= 1) return rivals[0];
  const fits = rivals.map((reader) => fitOf(reader, source));
  return rivals[fits.indexOf(Math.max(...fits))];
}

/** The reader that fits the file best, if any takes it. */
export function recognise(path: string, files = disk, readers = READERS): Reader | undefined {
  return files.withBytes(path, (bytes) => {
    const records: Json[] = [];
    const opening = { text: new TextDecoder().decode(slice(bytes, 0, OPENING_BYTES)), records };
    const cursor = { offset: 0, line: 1 };
    let atEnd = !opening.text.includes("{");
    let takers: Reader[];
    do {
      if (!atEnd)
        ({ atEnd } = new Recorder().readLines(bytes, cursor, (record) => records.push(record), LINES_AT_A_TIME_BYTES));
      takers = readers.filter(({ format }) => format.recognises(opening, path));
    } while (takers.length === 0 && !atEnd && cursor.offset < LONGER_OPENING_BYTES && records.length <= MOST_RECORDS);
    return bestOf(takers, opening, { path, files });
  });
}
