import assert from "node:assert/strict";
import path from "node:path";
import { disk } from "../../src/agents/reading/bytes";
import { recognise } from "../../src/agents/recognise";
import { put, scratch } from "../support/scratch";

/** It takes any file, and knows only these types of record. */
function readerOf(name: string, types: string[], more = {}) {
  const format = {
    name,
    version: 1,
    owns: () => false,
    recognises: () => true,
    start: () => ({}),
    record({ type }, _state, out) {
      if (types.includes(type)) out.add({ kind: "prompt", id: String(out.offset), text: type });
      else out.unknownType(type);
    },
    ...more,
  };
  return { agent: { id: name, formats: [format] }, format };
}

describe("a file that several readers take", () => {
  const chosen = (...readers) => {
    const file = put(path.join(scratch(), "a.jsonl"), '{"type":"user"}\n{"type":"result"}\n');
    return [readers, readers.toReversed()].map((inOrder) => recognise(file, disk, inOrder).format.name);
  };

  it("goes to the one that understands most of it, in whichever order they are listed", () => {
    assert.deepEqual(chosen(readerOf("some", ["user"]), readerOf("all", ["user", "result"])), ["all", "all"]);
  });

  it("goes to the one whose signature it has", () => {
    const signed = readerOf("signed", ["user"], { isSigned: () => true });
    assert.deepEqual(chosen(signed, readerOf("all", ["user", "result"])), ["signed", "signed"]);
  });
});
