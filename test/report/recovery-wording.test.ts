import assert from "node:assert/strict";
import { otherPlaceOf } from "../../src/report/recovery-wording";

describe("a version's place", () => {
  it("is told by what differs from the file's", () => {
    const placeOf = (path: string) => otherPlaceOf(path, "/home/dev/app/src/tax.go");
    assert.equal(placeOf("/home/dev/app/src/tax.go"), undefined);
    assert.equal(placeOf("/home/dev/app/.worktrees/3/src/tax.go"), "in .worktrees/3");
    assert.equal(placeOf("/home/dev/app-fix/src/tax.go"), "in dev/app-fix");
    assert.equal(placeOf("/home/dev/app/lib/tax.go"), "in app/lib");
    assert.equal(placeOf("/home/dev/app/src/vat.go"), "as vat.go");
  });
});
