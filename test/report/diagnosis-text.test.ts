import assert from "node:assert/strict";
import { diagnosisText } from "../../src/report/terminal/diagnosis";

describe("doctor's text", () => {
  const stats = { totalLines: 3, skippedLines: 0, orphanedToolCalls: 0, warnings: [] };
  const folder = (path, agent, exists) => ({ path, agent, exists, files: 0, sessions: 0 });

  it("gives an agent's missing places one row, and none if it has a place that is there", () => {
    const folders = [folder("/a", "codex", true), folder("/b", "codex", false)];
    folders.push(folder("/c", "cline", false), folder("/d", "cline", false));
    const rows = diagnosisText({ ...stats, folders }, 100).match(/^\/.*?(?= {2})/gm);
    assert.deepEqual(rows, ["/a", "/c and 1 other place"]);
  });

  it("counts records of unknown types", () => {
    assert.match(diagnosisText({ ...stats, unknownRecordTypes: { "codex: new": 2 } }, 100), /codex: new \(2\)/);
  });
});
