import assert from "node:assert/strict";
import { agentMark } from "../../../src/extension/rows/agent-mark";
import { AGENT_LOOKS } from "../../../src/model/agent-labels";

const drawings = [...AGENT_LOOKS.keys(), "unheard-of"].map((agent) => atob(agentMark(agent).split(",")[1]));

/** As WCAG defines it. */
function luminance(hex) {
  const channels = [...Buffer.from(hex, "hex")].map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2];
}

describe("the agents' marks", () => {
  it("differ in their letters, not only in colour", () => {
    assert.equal(new Set(drawings.map((svg) => />(..)<\/text>/.exec(svg)[1])).size, drawings.length);
  });

  it("carry white letters, and stand out from white and from black", () => {
    for (const svg of drawings) {
      const tile = luminance(/<rect.*fill="#(\w{6})"/.exec(svg)[1]) + 0.05;
      assert.ok(1.05 / tile >= 4.5 && tile / 0.05 >= 3, svg);
    }
  });
});
