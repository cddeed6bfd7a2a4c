import assert from "node:assert/strict";
import { sessionAccessesText } from "../../src/report/terminal/accesses";
import { searchText } from "../../src/report/terminal/search";
import { sessionsText, sessionText } from "../../src/report/terminal/sessions";
import { session, step } from "../extension/examples";

const layout = (width) => ({ width, shortId: (id) => id });
const TABLES = {
  list: sessionsText,
  "by-file": (sessions, at) =>
    sessionAccessesText(
      sessions.map((session) => ({ session, accesses: [step("")] })),
      at,
    ),
  search: (sessions, at) =>
    searchText(
      sessions.map((session) => ({ session, hits: [] })),
      { ...at, query: "round", emphasize: String },
    ),
};

describe("sessions as text", () => {
  for (const [command, textOf] of Object.entries(TABLES)) {
    it(`${command} names the agents where there are several, also in a narrow terminal`, () => {
      const long = session({ title: "Round the total once, at the very end of the checkout", branch: "main" });
      assert.match(textOf([long, session({ agent: "codex" })], layout(60)), /Claude Code.*Codex/s);
      assert.doesNotMatch(textOf([long, session()], layout(200)), /Claude Code|AGENT/);
    });
  }

  it("by-file marks what was inferred", () => {
    const accesses = [step(""), step("", { inferred: true }), step("", { operation: "read", inferred: true })];
    const text = sessionAccessesText([{ session: session(), accesses }], layout(200));
    assert.match(text, /2 edits \(1 inferred\), 1 read \(inferred\)$/);
  });

  it("info calls what was not recorded unknown", () => {
    const unknown = sessionText(session()).match(/^\w+(?= +unknown$)/gm);
    assert.deepEqual(unknown, ["Models", "Duration", "Folder", "Branch", "Tokens"]);
    assert.match(sessionText(session({ tokens: { output: 40 } })), /^Tokens +40 output, input unknown$/m);
  });
});
