import { isObject, type Json, parseJson } from "../json";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN = 0x7b;
const CLOSE = 0x7d;
/** NUL, white space and the bytes of a byte order mark. */
const PADDING = new Set([0, 0x09, 0x0d, 0x20, 0xef, 0xbb, 0xbf]);

export interface Found {
  record: Json;
  start: number;
  end: number;
}

function isEscaped(line: Buffer, at: number): boolean {
  let before = at;
  while (line[before - 1] === BACKSLASH) before--;
  return (at - before) % 2 === 1;
}

/** From a brace at `from`, walking forwards (1) or backwards (-1): the record that it opens or closes. */
function recordAt(line: Buffer, from: number, step: 1 | -1, stop: number): Found | undefined {
  if (line[from] !== (step === 1 ? OPEN : CLOSE)) return undefined;
  let depth = 0;
  let inString = false;
  for (let at = from; at !== stop; at += step) {
    const byte = line[at];
    if (byte === QUOTE && !isEscaped(line, at)) inString = !inString;
    if (inString || (byte !== OPEN && byte !== CLOSE)) continue;
    depth += byte === OPEN ? 1 : -1;
    if (depth !== 0) continue;
    const start = Math.min(from, at);
    const end = Math.max(from, at) + 1;
    const record = parseJson(line.toString("utf8", start, end));
    return isObject(record) ? { record, start, end } : undefined;
  }
  return undefined;
}

/**
 * The whole records of a line that is not one JSON object: a crash pads lines with NUL bytes, and two writers join
 * or tear them. `lost` is the part between them that is no record. A line still being written is read only from its
 * start, because what closes at its end may be a mere part of a record.
 */
export function salvage(line: Buffer, finished: boolean): { found: Found[]; lost: Buffer } {
  const leading: Found[] = [];
  const trailing: Found[] = [];
  let start = 0;
  let end = line.length;
  for (;;) {
    while (start < end && PADDING.has(line[start] ?? 0)) start++;
    const next = start < end ? recordAt(line, start, 1, end) : undefined;
    if (!next) break;
    leading.push(next);
    start = next.end;
  }
  while (finished) {
    while (end > start && PADDING.has(line[end - 1] ?? 0)) end--;
    const previous = start < end ? recordAt(line, end - 1, -1, start - 1) : undefined;
    // Records have several fields; a lone one at the end of a broken line is an inner object.
    if (!previous || Object.keys(previous.record).length < 2) break;
    trailing.push(previous);
    end = previous.start;
  }
  return { found: [...leading, ...trailing.reverse()], lost: line.subarray(start, end) };
}
