import assert from "node:assert/strict";
import fs from "node:fs";
import { ClaudeSession } from "../../test/support/claude";
import { scratch } from "../../test/support/scratch";
import { atMostTimes, fastest, serviceOn, type Suite } from "./measure";

/** About 10 kB a call, as in real transcripts. */
function sessionOf100Megabytes() {
  const session = new ClaudeSession();
  for (let call = 0; call < 10_000; call++) {
    if (call % 20 === 0) session.prompt(`Task ${call}`);
    const lines = Array.from({ length: 250 }, (_, line) => `const value${line} = compute(input, ${call});`);
    session.read(`src/module-${call % 100}.ts`, lines.join("\n"));
  }
  return session;
}

export const appendSuite: Suite = async function* () {
  const [home, session] = [scratch(), sessionOf100Megabytes()];
  const file = session.save(home);
  const service = await serviceOn(home);
  const [whole] = await fastest(1, () => service.refresh());
  const append = async (work: string) => {
    const [time] = await fastest(5, async () => {
      fs.appendFileSync(file, `${JSON.stringify(session.prompt("One more").records.at(-1))}\n`);
      assert.equal((await service.refresh()).filesRead, 1);
    });
    return atMostTimes(work, time, "reading it whole", whole, 0.02);
  };
  yield await append("one record appended to a 100 MB transcript");
  session.fork("fork").prompt("Another way").save(home);
  await service.refresh();
  yield await append("the same once it has a fork");
  await service.close();
};
