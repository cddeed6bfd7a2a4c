import assert from "node:assert/strict";
import fs from "node:fs";
import { ClaudeSession, uuid } from "../../test/support/claude";
import { scratch } from "../../test/support/scratch";
import { atLeastFaster, fastest, filesUnder, ms, realCorpus, ripgrep, serviceOn, type Suite } from "./measure";

const FILES = 100;

/** Each session reads five of the project's files and edits five. */
function generateHome(sessions: number) {
  const home = scratch();
  for (let i = 0; i < sessions; i++) {
    const session = new ClaudeSession({ id: uuid(`bench ${i}`) }).wait(i * 60_000).prompt(`Task ${i}`);
    for (let step = 0; step < 5; step++) {
      session.read(`src/module-${(i * 7 + step) % FILES}.ts`).edit(`src/module-${(i * 3 + step) % FILES}.ts`);
    }
    session.save(home);
  }
  return home;
}

async function byFile(home: string, file: string) {
  const service = await serviceOn(home);
  const found = await service.sessionsByFile(file);
  assert.ok(found.length > 0);
  const [time, baseline] = await fastest(
    15,
    () => service.sessionsByFile(file),
    () => ripgrep("-lF", file, home),
  );
  const [look] = await fastest(3, () => service.refresh());
  await service.close();
  return { found: found.length, time, baseline, look };
}

export const filesSuite: Suite = async function* () {
  const { home: realHome, root } = realCorpus();
  const real = await byFile(realHome, `${root}/README.md`);
  yield atLeastFaster(`sessionsByFile in real transcripts, ${real.found} found`, real.time, "rg -l", real.baseline, 20);
  for (const [sessions, most] of [
    [1000, 5],
    [10_000, 10],
  ]) {
    const home = generateHome(sessions);
    const { found, time, baseline, look } = await byFile(home, "/home/dev/app/src/module-42.ts");
    yield {
      work: `sessionsByFile over ${sessions} sessions, ${found} found`,
      measured: `${ms(time)}; rg -l takes ${ms(baseline)}`,
      target: `under ${most} ms`,
      holds: time < most,
    };
    const files = filesUnder(home);
    const [stats] = await fastest(3, () => files.map((file) => fs.statSync(file)));
    yield { work: "finding that none has changed", measured: `${ms(look)}; a stat of each file takes ${ms(stats)}` };
  }
};
