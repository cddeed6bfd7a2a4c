import { ClaudeSession, uuid } from "../../test/support/claude";
import { scratch } from "../../test/support/scratch";
import { fastest, ms, ripgrep, serviceOn, type Suite } from "./measure";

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

export const filesSuite: Suite = async function* () {
  const home = generateHome(1000);
  const file = "/home/dev/app/src/module-42.ts";
  const service = await serviceOn(home);
  const found = await service.sessionsByFile(file);
  const [time, baseline] = await fastest(
    15,
    () => service.sessionsByFile(file),
    () => ripgrep("-lF", file, home),
  );
  await service.close();
  yield {
    work: `sessionsByFile over 1,000 sessions, ${found.length} found`,
    measured: `${ms(time)}; rg -l takes ${ms(baseline)}`,
    target: "under 5 ms",
    holds: found.length > 0 && time < 5,
  };
};
