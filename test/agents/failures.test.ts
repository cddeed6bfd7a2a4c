import assert from "node:assert/strict";
import { annotate } from "../../src/agents/calls/annotate";
import { failureOf } from "../../src/agents/calls/failures";
import type { ToolCall } from "../../src/model/events";

function failure(name, output, target?) {
  const toolKind = target ? "shell" : "edit";
  const call: ToolCall = {
    kind: "tool",
    id: "a",
    name,
    toolKind,
    input: {},
    outcome: "failed",
    output,
    target,
    files: [],
  };
  annotate(call);
  return failureOf(call);
}

describe("a failure", () => {
  for (const [script, output, what, cause] of [
    ["cd a && CI=1 npm run test:unit 2>&1 | tail", "  2 failing", "npm run test:unit", "Tests failed"],
    ["go build ./... || echo no", "a.go:3:1: undefined: b", "go build", "Code does not compile"],
    ["mise run fmt && mise run lint", "a.go:3:1: unused (revive)\r\n", "mise run lint", "Lint or format errors"],
    ["npx tsc", "\x1b[31merror\x1b[0m TS2304: no name", "npx tsc", "Code does not compile"],
    ["git -C a rebase main", "CONFLICT (content): in a", "git rebase", "Merge conflict"],
    ["python3 -m pytest", "FAILED a.py::test_b", "python3 -m pytest", "Tests failed"],
    ["gh pr diff 1 --x", "unknown flag: --x", "gh pr diff", "Wrong arguments"],
    ["./bin/check", "Exit code 1", "check", "Failed with no message"],
    ["cd a", "cd: no such file or directory: a", "Bash", "No such file or folder"],
    ["make", "the moon is full", "make", "Other error"],
  ]) {
    it(`of ${script} is ${cause}`, () => {
      assert.deepEqual(failure("Bash", output, script).slice(0, 2), [what, cause]);
    });
  }

  it("keeps the line that shows its cause", () => {
    assert.deepEqual(failure("Edit", "<tool_use_error>String to replace not found.\nString: a</tool_use_error>"), [
      "Edit",
      "Text to replace not found",
      "String to replace not found.",
    ]);
  });

  it("knows Gemini CLI's wording for text that is not there", () => {
    assert.equal(failure("replace", "Could not find an exact match for old_string")[1], "Text to replace not found");
  });

  for (const [output, cause] of [
    ["Failed to edit, 0 occurrences found for old_string in a.ts.", "Text to replace not found"],
    ["Failed to edit, expected 1 occurrence but found 0.", "Text to replace not found"],
    ["Error: The text to replace was not found in the file.", "Text to replace not found"],
    ["Failed to edit. Found 10 occurrences for old_string in a.ts", "Text to replace is not unique"],
    ['Tool "edit" not found in registry.', "Unknown tool, skill or agent"],
    ["params must have required property 'file_path'", "Invalid input"],
    ["File size exceeds the 20MB limit", "File too large"],
  ]) {
    it(`that says ${output} is ${cause}`, () => {
      assert.equal(failure("replace", output)[1], cause);
    });
  }

  it("is not a call that another's failure cancelled", () => {
    assert.equal(failure("Edit", "<tool_use_error>Sibling tool call errored</tool_use_error>"), undefined);
  });
});
