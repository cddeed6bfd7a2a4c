import assert from "node:assert/strict";
import { splitUserText } from "../../../src/agents/claude-code/user-text";

describe("a task's notification", () => {
  const notice = "<task-notification>\n<task-id>b1</task-id>\n</task-notification>";

  it("includes the line that names its output, but not what the person typed after it", () => {
    for (const line of ["Full transcript available at", "Read the output file to retrieve the result"]) {
      assert.equal(splitUserText([`${notice}\n${line}: /tmp/b1.output`]).typed, "");
      assert.equal(splitUserText([`${notice}\n${line}: /tmp/b1.output\nNow fix it`]).typed, "Now fix it");
    }
  });
});
