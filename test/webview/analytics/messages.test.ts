import assert from "node:assert/strict";
import { checkFromView } from "../../../src/webview/analytics/messages";

const checked = (message) => JSON.parse(JSON.stringify(checkFromView(message)));

describe("messages from the analytics page", () => {
  it("pass with their declared fields alone", () => {
    assert.deepEqual(checked({ kind: "open", sessionId: "a", more: 1 }), { kind: "open", sessionId: "a" });
    const query = { sessionId: { cwd: "/" }, agent: "codex", since: "7d", until: "2026-13-45", cwd: "/" };
    assert.deepEqual(checked({ kind: "show", query }), { kind: "show", query: { agent: "codex", since: "7d" } });
    assert.deepEqual(checked({ kind: "show", query: null }), { kind: "show", query: {} });
    assert.deepEqual(checked({ kind: "sessions", dimension: "cwd" }), { kind: "sessions", title: "" });
  });

  it("are dropped when of no known kind, or without their target", () => {
    for (const message of [null, "show", {}, { kind: "run" }, { kind: "open" }, { kind: "file", path: 1 }])
      assert.equal(checkFromView(message), undefined);
  });
});
