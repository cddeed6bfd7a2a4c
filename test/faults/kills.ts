import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { seeded } from "../support/random";
import { answersIn, busySession, World } from "./world";

const COUNTING = [process.execPath, "--import", path.join(__dirname, "kill-at.mjs")];

async function timed<T>(work: Promise<T>) {
  const start = performance.now();
  return { result: await work, ms: performance.now() - start };
}

/**
 * Returns a trial: it kills `backstory index` at the seed's point, runs it again, and compares index and archive with
 * clean ones. Even seeds kill at a use of the disk; odd ones after a time, which also reaches into SQLite's commits.
 * Every other pair starts from a store of the files as they were earlier.
 */
export async function prepareKills() {
  const world = new World(6, 20).withEveryAgent();
  const earlier = path.join(world.folder, "earlier");
  await world.json(["index"]);
  fs.renameSync(world.store, earlier);
  for (let seed = 1; seed < 9; seed++) busySession(seed, 200).save(world.home);
  const clean = { index: await answersIn(world.home), archive: await world.cleanArchive() };

  function reset(isWarm: boolean) {
    fs.rmSync(world.store, { recursive: true, force: true });
    if (isWarm) fs.cpSync(earlier, world.store, { recursive: true, preserveTimestamps: true });
  }

  async function measure(isWarm: boolean, args = ["index"]) {
    reset(isWarm);
    const { result, ms } = await timed(world.run(args, { through: COUNTING }));
    return { uses: Number(result.stderr.split("\n").at(-1)), ms };
  }
  const [idle, cold, warm] = [await measure(false, ["--version"]), await measure(false), await measure(true)];

  async function killed(isWarm: boolean, unit: "uses" | "ms", point: number) {
    reset(isWarm);
    const env = unit === "uses" ? { KILL_AT: String(point) } : {};
    const timeout = unit === "ms" ? point : undefined;
    const { signal } = await world.run(["index"], { through: COUNTING, env, timeout, killSignal: "SIGKILL" });
    return signal === "SIGKILL";
  }

  async function trial(seed: number) {
    const [isWarm, unit] = [seed % 4 >= 2, seed % 2 ? "ms" : "uses"] as const;
    const share = seeded(seed).below(1000) / 1000;
    let point = share * (isWarm ? warm : cold)[unit] + (1 - share) * idle[unit];
    // A run may be quicker than the one that was measured.
    while (!(await killed(isWarm, unit, Math.ceil(point)))) point *= 0.7;
    await world.json(["index"]);
    assert.deepEqual(await world.answers(), clean.index);
    assert.deepEqual(await world.archived(), clean.archive);
  }
  return { trial, archivedSessions: clean.archive.sessions.length };
}
