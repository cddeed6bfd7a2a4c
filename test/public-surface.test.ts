import assert from "node:assert/strict";
import { currentSurface, pinnedSurface } from "../scripts/public-surface";

describe("the public surface", () => {
  it("keeps every name in public-surface.txt, and may gain others", function () {
    this.timeout(180_000);
    const [current, pinned] = [currentSurface(), pinnedSurface()];
    assert.notEqual(pinned.length, 0);
    assert.deepEqual(
      pinned.filter((promise) => !current.has(promise)),
      [],
    );
  });
});
