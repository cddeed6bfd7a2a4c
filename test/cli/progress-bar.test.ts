import assert from "node:assert/strict";
import { ProgressBar } from "../../src/cli/progress-bar";

function drawn(terminal, steps) {
  const written = [];
  const bar = new ProgressBar({ ...terminal, write: (text) => written.push(text) > 0 });
  for (const doneBytes of steps) bar.update({ doneFiles: 1, totalFiles: 4, doneBytes, totalBytes: 2000 });
  bar.clear();
  return written;
}

describe("the progress bar", () => {
  it("is redrawn only when it has moved, and leaves nothing behind", () => {
    assert.deepEqual(drawn({ isTTY: true, columns: 80 }, [500, 501, 1000]), [
      "\r\x1b[KIndexing █████░░░░░░░░░░░░░░░ 25%  1/4 files, 500 B of 2 kB",
      "\r\x1b[KIndexing ██████████░░░░░░░░░░ 50%  1/4 files, 1 kB of 2 kB",
      "\r\x1b[K",
    ]);
  });

  it("does not wrap in a narrow terminal", () => {
    assert.equal(drawn({ isTTY: true, columns: 12 }, [0])[0], "\r\x1b[KIndexing ░░");
  });

  it("writes nothing to a pipe, or when there is nothing to read", () => {
    assert.deepEqual(drawn({ isTTY: false }, [500]), []);
    assert.deepEqual(drawn({ isTTY: true, columns: 80 }, []), []);
  });
});
