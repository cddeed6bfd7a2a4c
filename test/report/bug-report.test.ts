import assert from "node:assert/strict";
import { bugReport } from "../../src/report/bug-report";

describe("the report of Diagnose", () => {
  const stats = { totalLines: 9, skippedLines: 2, orphanedToolCalls: 1, warnings: [] };
  const report = (diagnosis) => bugReport({ ...stats, ...diagnosis }, [["Backstory", "1.2.3"]], "/home/me");

  it("quotes no line, error message, id, odd type or excluded project", () => {
    const text = report({
      warnings: [
        "/a.jsonl: line 3: not JSON: PRIVATE: words",
        "/a.jsonl: line 9: truncated final line: PRIVATE",
        "/a.jsonl: tool call PRIVATE has no result",
        "/b.json: could not be read: Unexpected token in 'PRIVATE\nPRIVATE'",
        "/state.vscdb (PRIVATE): PRIVATE: not a JSON record",
        "C:\\c.json: call PRIVATE: PRIVATE",
        "PRIVATE: with no file",
      ],
      unknownRecordTypes: { "codex: some PRIVATE words": 2, "codex: new_kind": 1 },
      archive: { path: "/s", isOn: true, bytes: 0, transcripts: 0, excludedProjects: ["/PRIVATE"] },
    });
    assert.doesNotMatch(text, /PRIVATE/);
    assert.match(text, /7 warnings/);
    assert.match(text, /\/a.jsonl: truncated final line \(at line 9\)/);
    assert.match(text, /C:\\c.json: a problem/);
    assert.match(text, /codex: \(other\) \(2\)\n {2}codex: new_kind \(1\)/);
  });

  it("counts a file's like problems, and writes the home folder as ~", () => {
    const warnings = ["/home/me/a: line 3: x", "/home/me/a: line 7: y", "/home/media/b: the file is empty"];
    assert.match(report({ warnings }), /~\/a: skipped line \(2 times, first at line 3\)\n {2}\/home\/media\/b: the/);
  });

  it("says why sessions are missing, with the editor's own next steps", () => {
    const leftOut = { excludedHere: ["/PRIVATE"], excluded: 1, forgotten: 2, missingFolders: ["/home/me/typo"] };
    const warnings = Array.from({ length: 60 }, (_, n) => `/${n}.json: something new`);
    const text = report({ leftOut, warnings });
    assert.match(text, /This project is excluded[^]*Include This Project Again/);
    assert.match(text, /~\/typo does not exist[^]*backstory\.transcriptFolders/);
    assert.match(text, /Forgotten:? +2 sessions/);
    assert.doesNotMatch(text, /PRIVATE|backstory [a-z]|--[a-z]/);
  });

  it("gives the versions when the index gives no answer", () => {
    assert.match(
      bugReport(undefined, [["Backstory", "1.2.3"]], "/"),
      /^Backstory diagnosis\n\n```text\n.*1\.2\.3\n\n.*Show Log.*\n```\n$/,
    );
  });
});
