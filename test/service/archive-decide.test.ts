import assert from "node:assert/strict";
import { decide, type Decision } from "../../src/service/archive/decide";

/** A letter is a record with an id, and a prime marks an edited one. A digit is a record with neither id nor time. */
const records = (text: string) =>
  (text.match(/\w'?/g) ?? []).map((content) => ({ content, identity: /\d/.test(content) ? undefined : content[0] }));

const TABLE: [change: string, before: string, now: string, ofLog: Decision, ofDocument: Decision][] = [
  ["has gained records", "ab", "axbc", "supersede", "replace"],
  ["is only laid out otherwise", "ab", "ab", "supersede", "replace"],
  ["was edited", "abc", "ab'c", "supersede", "setAside"],
  ["was cut", "abc", "a", "keep", "setAside"],
  ["has lost its beginning", "abc", "c", "keep", "setAside"],
  ["was emptied", "abc", "", "keep", "keep"],
  ["was cut, and went on", "abc", "ad", "join", "setAside"],
  ["was deleted, and grew past its copy", "ab", "cdef", "join", "setAside"],
  ["is a stub", "ab", "1", "join", "setAside"],
  ["was edited and cut", "abc", "a'b", "join", "setAside"],
  ["has other records without ids in the same places", "12", "34", "join", "setAside"],
  ["has lost one of two equal records", "1a1", "1ab", "join", "setAside"],
  ["has one edit for two lost records with one id", "aa", "a'", "join", "setAside"],
  ["had nothing", "", "a", "supersede", "replace"],
];

describe("what becomes of a copy whose original", () => {
  for (const [change, before, now, ofLog, ofDocument] of TABLE) {
    it(change, () => {
      const of = (isLog: boolean, sessionId?: string) =>
        decide({ sessionId: "one", records: records(before), isLog }, { sessionId, records: records(now) });
      assert.deepEqual([of(true, "one"), of(true), of(false, "one")], [ofLog, ofLog, ofDocument]);
      const ofAnotherSession = now === "" ? "keep" : "setAside";
      assert.deepEqual([of(true, "two"), of(false, "two")], [ofAnotherSession, ofAnotherSession]);
    });
  }
});
