import assert from "node:assert/strict";
import { timeOnThread } from "../scripts/bench/activation-profile";

const OWN = "file:///extensions/backstory.backstory-sessions-0.1.0/dist/extension.js";

describe("the activation benchmark", () => {
  it("charges Backstory with what runs under its frames, and with nothing else", () => {
    const frames: [name: string, url: string, children?: number[]][] = [
      ["(root)", "", [1, 2, 4, 5, 6]],
      ["loadBackstory", "file:///probe.cjs"],
      ["activate", OWN, [3]],
      ["createTreeView", "file:///editor.js"],
      ["activate", "file:///extensions/git/dist/main.js"],
      ["(garbage collector)", ""],
      ["refresh", OWN],
    ];
    const nodes = frames.map(([functionName, url, children], id) => ({
      id,
      children,
      callFrame: { functionName, url, scriptId: "", lineNumber: 0, columnNumber: 0 },
    }));
    const samples = [1, 4, 5, 2, 3, 5, 4, 6, 0];
    const timeDeltas = [0, 7, 100, 100, 1, 2, 5, 100, 3].map((ms) => ms * 1000);
    const times = timeOnThread({ nodes, samples, timeDeltas, startTime: 0, endTime: 0 });
    assert.deepEqual(times, { load: 7, activate: 8, later: 3, longest: 8 });
  });
});
