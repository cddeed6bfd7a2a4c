import assert from "node:assert/strict";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { seeded } from "../support/random";
import { put } from "../support/scratch";
import { prepareKills } from "./kills";
import { busySession, describeOnUnix, World } from "./world";

describeOnUnix("kill -9 while indexing and archiving", () => {
  let kills: Awaited<ReturnType<typeof prepareKills>>;
  before(async () => {
    kills = await prepareKills();
    assert.ok(kills.archivedSessions > 0);
  });

  for (const seed of [0, 1, 2, 3]) it(`loses nothing at point ${seed}`, () => kills.trial(seed));
});

describe("four processes that index and ask while an agent writes", () => {
  it("all answer, and leave what one alone would", async () => {
    const world = new World();
    const live = busySession(9, 600);
    const [file, bytes] = [put(live.fileIn(world.home), ""), Buffer.from(live.text)];
    const questions = [["index"], ["list", "--all"], ["search", "round", "--all"], ["stats", "--all"]];
    const asking = Promise.all(
      questions.map(async (args) => {
        for (let round = 0; round < 3; round++) await world.json(args);
      }),
    );
    const ended = asking.then(() => true);
    const { below } = seeded(1);
    let written = 0;
    do {
      // Smaller and smaller pieces, so that the writer outlasts the others on any machine.
      fs.appendFileSync(file, bytes.subarray(written, (written += below(Math.ceil((bytes.length - written) / 100)))));
    } while (!(await Promise.race([ended, setTimeout(10, false)])));
    fs.appendFileSync(file, bytes.subarray(written));
    await world.assertClean();
  });
});
