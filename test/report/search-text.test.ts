import assert from "node:assert/strict";
import { searchText } from "../../src/report/terminal/search";
import { session } from "../extension/examples";

describe("search results as text", () => {
  it("mark the match in what is left of a cleaned and cut line", () => {
    const hits = [{ kind: "tool", toolName: "Read", snippet: `\x1b[31mred\x1b[0m reading ${"x".repeat(80)} read` }];
    const layout = { width: 24, shortId: String, query: "read", emphasize: (text) => `<${text}>` };
    assert.equal(searchText([{ session: session(), hits }], layout).split("\n")[1], "  Read: red <reading> xxx…");
  });
});
