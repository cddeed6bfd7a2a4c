// What the history of other projects costs. BACKSTORY_BENCH_SESSIONS sets its size, by default 50,000.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { ClaudeSession, uuid } from "../../test/support/claude";
import { put, scratch } from "../../test/support/scratch";
import { atMostTimes, fastest, megabytes, newStore, type Row, runCli, type Suite } from "./measure";

const SESSIONS = Number(process.env.BACKSTORY_BENCH_SESSIONS ?? 50_000);
const PER_PROJECT = 100;
const LONG_AGO = new Date("2020-01-01T00:00:00Z");
const MOST_BYTES = 300e6;
const APPENDS = 15;
/** Longer than the watcher rests between two looks. */
const BETWEEN_APPENDS_MS = 400;
/** Until then a new folder's time is not trusted, and every question lists it again. */
const SETTLING_MS = 3000;
const QUESTIONS = [["list"], ["by-file", "part0.ts"], ["blame", "part0.ts"], ["search", "cart total"], ["stats"]];

/** A home with so many old sessions, a hundred to a project. The questions are about the first project. */
function historyOf(count: number) {
  const home = scratch();
  const sessionAt = (n: number) => {
    const cwd = path.join(home, "src", `project${Math.floor(n / PER_PROJECT)}`);
    return new ClaudeSession({ id: uuid(`growth ${n}`), cwd })
      .prompt(`Work out the cart total, step ${n}`)
      .write(`part${n % 20}.ts`, `export const total${n} = lookUp(${n});\n`);
  };
  for (let n = 0; n < count; n++) fs.utimesSync(sessionAt(n).save(home), LONG_AGO, LONG_AGO);
  const session = sessionAt(0);
  put(path.join(session.cwd, "part0.ts"), "export const total0 = lookUp(0);\n");
  return { home, root: session.cwd, session };
}

type History = ReturnType<typeof historyOf>;

/** In a process of its own, as in an editor: the median time from an appended line to the list that shows it. */
async function whileWatching({ home, root, session }: History, store: string, env: object) {
  // The session is under way when the window opens.
  session.prompt("Go on").save(home);
  const window = fork(path.join(__dirname, "growth-window.cjs"), [root], {
    env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home, BACKSTORY_HOME: store, ...env },
    execArgv: [],
  });
  const ended = once(window, "exit").then(([code]) => assert.fail(`The watching process ended with ${code}.`));
  ended.catch(() => undefined);
  const next = async () => (await Promise.race([once(window, "message"), ended]))[0];
  try {
    await next();
    const times: number[] = [];
    let report;
    for (let i = 0; i < APPENDS; i++) {
      await setTimeout(i === 0 ? SETTLING_MS : BETWEEN_APPENDS_MS);
      const line = `${JSON.stringify(session.prompt("One more").records.at(-1))}\n`;
      const prompts = session.records.filter(({ message }) => typeof message?.content === "string").length;
      const start = performance.now();
      fs.appendFileSync(session.fileIn(home), line);
      do report = await next();
      while (report.promptCounts[session.id] !== prompts);
      times.push(performance.now() - start);
    }
    return { time: times.sort((a, b) => a - b)[APPENDS >> 1], peakBytes: report.peakBytes as number };
  } finally {
    window.kill();
  }
}

function memory(work: string, bytes: number): Row {
  return { work, measured: megabytes(bytes), target: `under ${megabytes(MOST_BYTES)}`, holds: bytes < MOST_BYTES };
}

export const growthSuite: Suite = async function* () {
  const few = historyOf(PER_PROJECT);
  const many = historyOf(SESSIONS);
  await setTimeout(SETTLING_MS);
  const alone = `among ${PER_PROJECT}`;
  for (const archive of ["off", "on"]) {
    const env = { BACKSTORY_ARCHIVE: archive };
    const among = `among ${SESSIONS} sessions, archive ${archive}`;
    const smallStore = newStore();
    const largeStore = newStore();
    runCli(few, smallStore, ["index"], env);
    yield memory(`peak memory of a cold index ${among}`, runCli(many, largeStore, ["index"], env));

    for (const args of QUESTIONS) {
      const [time, baseline] = await fastest(
        7,
        () => runCli(many, largeStore, args, env),
        () => runCli(few, smallStore, args, env),
      );
      yield atMostTimes(`${args[0]} ${among}`, time, alone, baseline, 1.5);
    }

    const small = await whileWatching(few, smallStore, env);
    const large = await whileWatching(many, largeStore, env);
    yield atMostTimes(`one appended line, until a view has it, ${among}`, large.time, alone, small.time, 2);
    yield memory(`peak memory of a watching service ${among}`, large.peakBytes);
  }
};
