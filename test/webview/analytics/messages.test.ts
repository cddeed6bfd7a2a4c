import assert from "node:assert/strict";
import { checkFromView } from "../../../src/webview/analytics/messages";

describe("messages from the analytics page", () => {
  it("pass with their declared fields alone", () => {
    assert.deepEqual(checkFromView({ kind: "show", sessionId: "a", more: 1 }), { kind: "show", sessionId: "a" });
    assert.deepEqual(checkFromView({ kind: "show", sessionId: { cwd: "/" } }), { kind: "show", sessionId: undefined });
  });

  it("are dropped when of no known kind", () => {
    for (const message of [null, "show", {}, { kind: "run" }]) assert.equal(checkFromView(message), undefined);
  });
});
