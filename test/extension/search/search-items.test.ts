import assert from "node:assert/strict";
import { searchItems } from "../../../src/extension/search/search-items";
import { session } from "../examples";

describe("the search's lines", () => {
  it("mark the match, keep transcript text from becoming icons, and lead to the event", () => {
    const hits = [
      { kind: "title", snippet: "Round it", highlights: [[0, 5]] },
      { kind: "tool", toolName: "Bash", snippet: "echo $(zap) round", highlights: [[12, 17]], eventId: "e" },
    ];
    const items = searchItems([{ session: session({ id: "s", title: "Round it" }), hits }], false, 0);
    assert.deepEqual(
      items.map(({ label }) => label),
      ["«Round» it", "$(tools) Bash: echo \\$(zap) «round»"],
    );
    for (const { target } of items) assert.deepEqual(target, { sessionId: "s", eventId: "e", find: "round" });
  });
});
