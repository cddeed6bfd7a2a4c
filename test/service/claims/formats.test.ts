import assert from "node:assert/strict";
import { DISPUTED, keysByLine, parseNote } from "../../../src/service/claims/note-format";
import { trailersIn } from "../../../src/service/claims/trailers";
import { noteText, recordOf } from "../../support/git-ai";

describe("a note of git-ai", () => {
  const keys = (entries: string, last = 6) => [...keysByLine(parseNote(noteText(`a\n${entries}`)), "a", last)];

  it("may attribute nothing, or end its lines as Windows does", () => {
    assert.equal(parseNote(noteText("").trimStart()).spans.size, 0);
    assert.deepEqual([...parseNote(noteText('"a b"\n  k 1').replaceAll("\n", "\r\n")).spans.keys()], ["a b"]);
  });

  it("costs no more for a huge range, and passes over ranges that are none", () => {
    assert.deepEqual(keys(`  k 0-1,3-1,x,-2,,5-${"9".repeat(400)}`), [
      [5, "k"],
      [6, "k"],
    ]);
  });

  it("gives a line that two keys claim to neither, but lets one session's edits overlap", () => {
    assert.deepEqual(
      keys("  a::t_1 1-5\n  b 2\n  a::t_2 2-3\n  c 5-6").map(([, key]) => key),
      ["a", DISPUTED, "a", "a", DISPUTED, "c"],
    );
  });

  it("is refused if it is damaged, of another version, or has too many ranges", () => {
    const many = noteText(`a\n  k ${"1,".repeat(100_001)}`);
    for (const text of ["", "a\n  k 1", "---\n{", noteText("", { schema_version: "authorship/4.0.0" }), many]) {
      assert.equal(parseNote(text), undefined);
    }
  });

  it("takes no odd text for an agent or an id", () => {
    const sessions = {
      a: recordOf("constructor", "x"),
      b: recordOf("amp", "two\nlines"),
      c: 5,
      d: recordOf("[x](y)", ""),
    };
    assert.deepEqual(
      [...parseNote(noteText("", { sessions })).sessions],
      [["b", { agent: "amp", model: "model-1", author: "Ada <ada@example.com>" }]],
    );
  });
});

describe("a commit's trailers", () => {
  const uuid = (digit: number) => `0000000${digit}-1111-4222-8333-444444444444`;

  it("are found anywhere in the message, each once", () => {
    const message = [
      "Squash (#12)\n\n* One\n\n  Entire-Checkpoint: a3b2c4d5e6f7\n* Two Entire-Checkpoint: 01K2ZQ7M9R4T6V8X0B3D5F7H9J",
      "Entire-Checkpoint: a3b2c4d5e6f7",
      "Claude-Session: https://claude.ai/code/session_01Abc\r",
      "https://claude.ai/code/session_01Def",
      `Copilot-Session: ${uuid(1)}`,
      `Agent-Logs-Url: https://github.com/o/r/sessions/${uuid(2)}`,
      `Amp-Thread-ID: https://ampcode.com/threads/T-${uuid(3)}`,
      `Agentnote-Session: ${uuid(4)}`,
    ].join("\n");
    assert.deepEqual(
      trailersIn(message).map(({ trailer, ...read }) => [trailer.split(":")[0], read]),
      [
        ["Entire-Checkpoint", { checkpoint: "a3b2c4d5e6f7" }],
        ["Entire-Checkpoint", { checkpoint: "01K2ZQ7M9R4T6V8X0B3D5F7H9J" }],
        ["Claude-Session", { agent: "claude-code" }],
        ["https", { agent: "claude-code" }],
        ["Copilot-Session", { agent: "copilot-cli", possibleId: uuid(1) }],
        ["Agent-Logs-Url", {}],
        ["Amp-Thread-ID", { agent: "amp", sessionId: `T-${uuid(3)}` }],
        ["Agentnote-Session", { possibleId: uuid(4) }],
      ],
    );
  });

  it("are none if they name only an agent, are malformed, or are a link in a sentence", () => {
    const message = [
      "Co-Authored-By: Claude <noreply@anthropic.com>\nMade-with: Cursor",
      "Entire-Checkpoint: ../../a3b2c4d5e6f7\nEntire-Checkpoint: a3b2c4d5e6f7a",
      "Claude-Session: https://example.com/code/session_01Abc",
      "Undo what https://claude.ai/code/session_01Abc did",
    ].join("\n");
    assert.deepEqual(trailersIn(message), []);
  });
});
