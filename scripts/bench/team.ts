// What a large team's sessions cost. BACKSTORY_BENCH_TEAM_SESSIONS sets how many there are, by default 20,000.
import assert from "node:assert/strict";
import { uuid } from "../../test/support/claude";
import { code } from "../../test/support/project";
import { bareRepository, computerOf } from "../../test/support/team";
import { atMostTimes, fastest, ms, runCli, serviceOn, type Suite } from "./measure";

const SESSIONS = Number(process.env.BACKSTORY_BENCH_TEAM_SESSIONS ?? 20_000);
const WRITERS = 50;
const OWN_SESSIONS = 100;
/** Each colleague's session edits one of so many files. */
const FILES = 2000;
const QUESTIONS = [
  ["list", "--limit", "20"],
  ["info", "own7"],
  ["by-file", "a.js"],
  ["blame", "a.js"],
  ["search", "own7"],
  ["stats"],
];

const fileOf = (n: number) => `part${n % FILES}.js`;

export const teamSuite: Suite = async function* () {
  const files = Object.fromEntries(Array.from({ length: FILES }, (_, n) => [fileOf(n), code(`part${n}`)]));
  const remote = bareRepository({ ...files, "a.js": code("a", "by_own0") });
  const [alone, inTeam] = [computerOf("Ann", remote), computerOf("Ann", remote)];
  for (const computer of [alone, inTeam]) for (let n = 0; n < OWN_SESSIONS; n++) computer.session(`own${n}`);

  const { stdout: model } = await alone.run("share", "own0", "--level", "prompts", "--dry-run", "--text");
  const sharedFile = (n: number) => {
    const id = uuid(`team ${n}`);
    const text = model.replaceAll("by_own0", `by_${n}`).replaceAll("own0", id).replaceAll("a.js", fileOf(n));
    return [`sessions/${id}.prompts.jsonl`, text];
  };
  const write = (writer: number, numbers: number[], isOnTop = false) =>
    remote.write(`refs/backstory/v1/writer${writer}`, Object.fromEntries(numbers.map(sharedFile)), {
      author: `Writer${writer}`,
      isOnTop,
    });
  const all = Array.from({ length: SESSIONS }, (_, n) => n);
  for (let writer = 0; writer < WRITERS; writer++)
    write(
      writer,
      all.filter((n) => n % WRITERS === writer),
    );

  const among = `with ${WRITERS} writers and ${SESSIONS.toLocaleString("en")} sessions`;
  for (const computer of [alone, inTeam]) await computer.json("index");
  const [first] = await fastest(1, async () => assert.equal((await inTeam.fetch()).length, SESSIONS));
  yield { work: `The first fetch ${among}`, measured: ms(first) };

  for (const args of QUESTIONS) {
    const ask = (computer: typeof alone) => () => runCli(computer, computer.store, args);
    const [time, baseline] = await fastest(7, ask(inTeam), ask(alone));
    yield atMostTimes(`${args.join(" ")} ${among}`, time, "with none", baseline, 1.5);
  }

  let filesRead = 0;
  const onProgress = ({ totalFiles }: { totalFiles: number }) => (filesRead = Math.max(filesRead, totalFiles));
  const service = await serviceOn(inTeam.home, { store: inTeam.store, workspace: [inTeam.root], onProgress });
  await service.refresh();
  filesRead = 0;
  write(0, [SESSIONS], true);
  const [time] = await fastest(1, async () => assert.equal((await service.fetch(inTeam.root)).sessions.length, 1));
  await service.close();
  const measured = `${filesRead} read, in ${ms(time)}`;
  yield { work: `A fetch of one new session ${among}`, measured, target: "1 read", holds: filesRead === 1 };
};
