import assert from "node:assert/strict";
import { rebuild } from "../../src/model/rebuild/rebuild";

const rebuiltFrom = (...writes) =>
  rebuild(
    writes.map(([path, change]) => ({ files: [{ path, operation: "write", change }], outcome: "ok", shown: true })),
  );

describe("what counts as rebuilt", () => {
  it("is not a file whose later edit rests on somebody else's change", () => {
    const [file] = rebuiltFrom(
      ["/r/a", { kind: "update", before: "one\n", after: "two\n" }],
      ["/r/a", { kind: "update", before: "theirs\n", after: "three\n" }],
    );
    assert.deepEqual([file.rebuilt, file.parts.length], [false, 2]);
  });

  it("is not a moved folder, which a patch would rename as a file", () => {
    const [folder, file] = rebuiltFrom(
      ["/r/new", { kind: "move", from: "/r/old" }],
      ["/r/new/a", { kind: "create", after: "one\n" }],
    );
    assert.deepEqual([folder.rebuilt, folder.from, file.rebuilt], [false, undefined, true]);
    assert.match(folder.notes[0], /folder was moved from \/r\/old/);
  });
});
