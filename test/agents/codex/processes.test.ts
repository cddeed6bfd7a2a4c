import assert from "node:assert/strict";
import { failureOf } from "../../../src/agents/calls/failures";
import { rolloutFormat } from "../../../src/agents/codex/formats";
import { readBack, readStep } from "../../../src/agents/reading/read-source";
import { stored } from "../../support/reading";
import { scratch } from "../../support/scratch";
import { Rollout } from "./rollout";

const running = (text = "") =>
  `Chunk ID: 1\nWall time: 1 seconds\nProcess running with session ID 57\nOutput:\n${text}`;
const exited = (code: number, text: string) =>
  `Chunk ID: 2\nWall time: 1 seconds\nProcess exited with code ${code}\nOutput:\n${text}`;
const started = () => new Rollout(0).turn().call("a", "exec_command", { cmd: "make" }).output("a", running("one\n"));
const write = (rollout: Rollout, id: string, chars: string) =>
  rollout.call(id, "write_stdin", { session_id: 57, chars });

/** Each call's outcome, output and name among the failures. Each is the same when it is read back alone. */
function callsOf(rollout: Rollout) {
  const source = { path: rollout.save(scratch()) };
  return readStep(rolloutFormat, source).recorded.flatMap(({ event, spans }) => {
    if (event.kind !== "tool") return [];
    assert.deepEqual(
      stored(readBack(rolloutFormat, source, spans).filter(({ id }) => id === event.id)),
      stored([event]),
    );
    return [[event.outcome, event.output, failureOf(event)?.[0]]];
  });
}

describe("a Codex command that outlasts its call", () => {
  it("ends as write_stdin saw it end, and fails once", () => {
    const waited = write(started(), "b", "").output("b", running("two\n"));
    assert.deepEqual(callsOf(write(waited, "c", "").output("c", exited(2, "three\n"))), [
      ["failed", "one\ntwo\nthree\n", "make"],
      ["ok", "two\n", undefined],
      ["ok", "three\n", undefined],
    ]);
  });

  it("keeps the output that its item told", () => {
    const rollout = write(started(), "b", "");
    const item = { id: rollout.callId("a"), command: ["sh", "-c", "make"], aggregated_output: "one\ntwo\n" };
    rollout.item("CommandExecution", { ...item, exit_code: 0 }).output("b", exited(0, "two\n"));
    assert.deepEqual(callsOf(rollout)[0], ["ok", "one\ntwo\n", undefined]);
  });

  it("is not failed by a write_stdin that fails, which goes by its tool's name whatever it typed", () => {
    const closed = "write_stdin failed: stdin is closed for this session";
    for (const chars of ["\u0003", "y\n", ""])
      assert.deepEqual(callsOf(write(started(), "b", chars).output("b", closed)), [
        ["unknown", "one\n", undefined],
        ["failed", closed, "write_stdin"],
      ]);
  });

  it("leaves its failure to write_stdin in a later turn", () => {
    const rollout = write(started().turn(), "b", "").output("b", exited(1, "two\n"));
    assert.deepEqual(callsOf(rollout)[1], ["failed", "two\n", "write_stdin"]);
  });
});
