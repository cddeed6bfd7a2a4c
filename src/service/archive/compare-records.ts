// Compares a rewritten log with its copy, record by record.
import type { Bytes } from "../../agents/reading/bytes";
import { readLines } from "../../agents/reading/json-lines";
import { sha256 } from "../../store/sha256";

export interface Span {
  offset: number;
  length: number;
}

/** A record's key does not depend on line ends or spacing. What is no record is passed over. */
function eachRecord(bytes: Bytes, visit: (key: string, span: Span) => void): void {
  const ignore = () => undefined;
  const record = (value: unknown, offset: number, length: number) =>
    visit(sha256(JSON.stringify(value)), { offset, length });
  readLines(bytes, { offset: 0, line: 1 }, { record, countLine: ignore, skipLine: ignore });
}

/** Returns a comparison with this copy, for one use. */
export function comparisonWith(copy: Bytes) {
  // Counted, since a log may repeat a record.
  const unmatched = new Map<string, number>();
  let last = "";
  eachRecord(copy, (key) => unmatched.set((last = key), (unmatched.get(key) ?? 0) + 1));

  return (original: Bytes) => {
    const added: Span[] = [];
    let beginsAlike: boolean | undefined;
    eachRecord(original, (key, span) => {
      const count = unmatched.get(key) ?? 0;
      beginsAlike ??= count > 0;
      if (count === 0) added.push(span);
      else if (count === 1) unmatched.delete(key);
      else unmatched.set(key, count - 1);
    });
    return { added, hasLost: unmatched.size > 0, hasLostEnd: beginsAlike === true && unmatched.has(last) };
  };
}
