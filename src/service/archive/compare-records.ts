// Compares a rewritten log with its copy, record by record.
import type { Json } from "../../agents/json";
import type { Bytes } from "../../agents/reading/bytes";
import { readLines } from "../../agents/reading/json-lines";
import { entryOf } from "../../model/collections";
import { sha256 } from "../../store/sha256";

export interface Span {
  offset: number;
  length: number;
}

interface Keys {
  /** Of all that it says, whatever its line end and spacing. */
  content: string;
  /** Stays the same when it is edited. */
  identity: string;
}

/** What is no record is passed over. */
function eachRecord(bytes: Bytes, visit: (keys: Keys, span: Span) => void): void {
  const ignore = () => undefined;
  let position = 0;
  const record = (value: Json, offset: number, length: number) => {
    const { uuid, id, timestamp, type } = value;
    position++;
    const identity = sha256(JSON.stringify([type, timestamp, uuid ?? id ?? timestamp ?? position]));
    visit({ content: sha256(JSON.stringify(value)), identity }, { offset, length });
  };
  readLines(bytes, { offset: 0, line: 1 }, { record, countLine: ignore, skipLine: ignore });
}

/** Returns a comparison with this copy, for one use. */
export function comparisonWith(copy: Bytes) {
  // A log may repeat a record.
  const unmatched = new Map<string, string[]>();
  let last = "";
  eachRecord(copy, ({ content, identity }) => entryOf(unmatched, (last = content), () => []).push(identity));

  return (original: Bytes) => {
    const added: (Span & Pick<Keys, "identity">)[] = [];
    let beginsAlike: boolean | undefined;
    eachRecord(original, ({ content, identity }, span) => {
      const isKept = unmatched.get(content)?.shift() !== undefined;
      beginsAlike ??= isKept;
      if (!isKept) added.push({ ...span, identity });
    });
    const lost = new Set([...unmatched.values()].flat());
    return {
      added,
      hasLost: lost.size > 0,
      hasLostEnd: beginsAlike === true && Boolean(unmatched.get(last)?.length),
      isEdited: added.some(({ identity }) => lost.has(identity)),
    };
  };
}
