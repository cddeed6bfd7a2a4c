import assert from "node:assert/strict";
import { rolloutFormat } from "../../../src/agents/codex/formats";
import { resultOf } from "../../../src/agents/codex/output";
import { readStep } from "../../../src/agents/reading/read-source";
import { scratch } from "../../support/scratch";
import { Rollout } from "./rollout";

const read = (rollout: Rollout) => readStep(rolloutFormat, { path: rollout.save(scratch()) });

describe("what Codex 0.177 writes", () => {
  it("has no record of an unknown type", () => {
    const rollout = new Rollout(0).response({ type: "configuration_update" }).item("FunctionCallOutput");
    for (const type of ["dynamic_tools_updated", "retained_context", "security_risk_score", "realtime_item"])
      rollout.add(type, {});
    assert.deepEqual({ ...read(rollout.add("new_type", {})).stats.unknownTypes }, { new_type: 1 });
  });

  it("fails a question that it did not put", () => {
    assert.equal(resultOf("request_user_input is unavailable in Default mode").outcome, "failed");
  });

  it("names a call whose name cannot be seen", () => {
    const [{ event }] = read(new Rollout(0).call("a", "\u0003", {})).recorded;
    assert.equal(event.kind === "tool" && event.name, "unknown");
  });
});
