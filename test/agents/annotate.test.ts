import assert from "node:assert/strict";
import { annotate } from "../../src/agents/calls/annotate";
import type { ToolCall, ToolKind } from "../../src/model/events";
import { firstLineNumber, withoutLineNumbers } from "../../src/model/line-numbers";

function annotated(toolKind: ToolKind, output: string): ToolCall {
  const call: ToolCall = { kind: "tool", id: "a", name: "any", toolKind, input: {}, output, outcome: "ok", files: [] };
  annotate(call);
  return call;
}

describe("the line numbers in a call's output", () => {
  it("are known in a read, whichever mark its agent puts after them", () => {
    for (const mark of ["→", "\t", "|"]) {
      const call = annotated("read", `   9${mark}a\n  10${mark}b`);
      assert.deepEqual([firstLineNumber(call), withoutLineNumbers(call)], [9, "a\nb"]);
    }
  });

  it("are none in a plain text, or in what a command printed", () => {
    for (const call of [annotated("read", "9 lives"), annotated("shell", "9\tfiles")])
      assert.deepEqual([firstLineNumber(call), withoutLineNumbers(call)], [undefined, call.output]);
  });
});
