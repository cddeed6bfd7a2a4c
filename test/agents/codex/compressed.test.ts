import assert from "node:assert/strict";
import fs from "node:fs";
import { disk, slice } from "../../../src/agents/reading/bytes";
import { rolloutFormat } from "../../../src/agents/codex/formats";
import { LIMITS } from "../../../src/agents/reading/limits";
import { readStep } from "../../../src/agents/reading/read-source";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { Rollout, zstandard } from "./rollout";

describe("a compressed rollout", () => {
  const { open } = useServices();
  const rollout = new Rollout(0).turn().prompt("One").reply("café ".repeat(120_000)).edit("a", "a.ts");
  const saved = (bytes: Buffer, home = scratch()) => put(`${rollout.pathIn(home)}.zst`, bytes);
  const sizeOf = (bytes: Buffer) => disk.withBytes(saved(bytes), ({ size }) => size);

  it("gives the bytes that it holds, at any position", () => {
    const plain = Buffer.from(rollout.text);
    disk.withBytes(saved(zstandard(rollout.text)), (bytes) => {
      for (const at of [0, 262_143, 500_000, plain.length])
        assert.ok(slice(bytes, at, 300_000).equals(plain.subarray(at, at + 300_000)));
    });
  });

  it("is read in one step, and not again while it stays the same", () => {
    const path = saved(zstandard(rollout.text));
    const step = readStep(rolloutFormat, { path }, undefined, 100);
    assert.deepEqual([step.atEnd, step.recorded.length, step.checkpoint.exhausted], [true, 3, true]);
    const again = readStep(rolloutFormat, { path }, step.checkpoint);
    assert.deepEqual([again.continues, again.recorded, again.meta], [true, [], step.meta]);
  });

  it("is refused if it is cut short or past a limit", () => {
    const whole = zstandard(rollout.text);
    for (const size of [0, 3, 6, 9, 100_009, whole.length - 1])
      assert.throws(() => sizeOf(whole.subarray(0, size)), /cannot be decompressed/);
    assert.throws(() => sizeOf(zstandard("{}", 20)), /window is larger than 32 MiB/);
    const { decompressedBytes } = LIMITS;
    LIMITS.decompressedBytes = 2 ** 20;
    try {
      assert.throws(() => sizeOf(zstandard(rollout.text.repeat(2))), /holds more than 1 MiB/);
    } finally {
      LIMITS.decompressedBytes = decompressedBytes;
    }
  });

  it("leaves the session as it was while Codex compresses it", async () => {
    const home = scratch();
    const plain = rollout.save(home);
    const service = await open(home);
    const before = await service.listSessions();
    const whole = zstandard(rollout.text);
    for (const step of [
      () => saved(whole.subarray(0, 50), home),
      () => saved(whole, home),
      () => {
        fs.rmSync(plain);
      },
    ]) {
      step();
      await service.refresh();
      assert.deepEqual([before.length, await service.listSessions()], [1, before]);
    }
  });
});
