import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ClaudeSession } from "../../test/support/claude";
import { put, scratch } from "../../test/support/scratch";
import { isolatedEnvironment } from "../lib/environment.mjs";
import { atMostTimes, fastest, ms, newStore, runCli, serviceOn, type Suite } from "./measure";

/** Of files, and of commits. */
const SIZE = Number(process.env.BACKSTORY_BENCH_GIT_SIZE ?? 50_000);
const PENDING = 100;
const FIRST_COMMIT = Date.parse("2020-01-01T00:00:00Z");
const COMMITS_APART_MS = 3_600_000;
/** The busy file gains a line in each commit whose number is a multiple of this. */
const BUSY_EVERY = 100;
const BUSY_FILE = "src/busy.js";

const nameOf = (n: number) => `src/d${n % 250}/f${n}.js`;
const lineOf = (name: string) => `export const ${name} = lookUpTheRate("${name}");\n`;
const timeOf = (commit: number) => FIRST_COMMIT + commit * COMMITS_APART_MS;
const busyLine = (commit: number) => lineOf(`busy${commit}`);

/** For `git fast-import`. The first commit adds every file, and each later one changes one. */
function history(): string {
  const file = (name: string, text: string) => `M 100644 inline ${name}\ndata ${text.length}\n${text}\n`;
  const parts: string[] = [];
  let busy = "";
  for (let n = 0; n < SIZE; n++) {
    parts.push(`commit refs/heads/main\ncommitter T <t@example.com> ${timeOf(n) / 1000} +0000\ndata 6\nChange\n`);
    if (n > 0) parts.push(file(nameOf(n), lineOf(`first${n}`) + lineOf(`second${n}`)));
    else for (let i = 0; i < SIZE; i++) parts.push(file(nameOf(i), lineOf(`first${i}`)));
    if (n % BUSY_EVERY === 0) parts.push(file(BUSY_FILE, (busy += busyLine(n))));
  }
  return parts.join("");
}

function largeRepository() {
  const home = fs.realpathSync.native(scratch());
  const root = path.join(home, "app");
  fs.mkdirSync(root);
  const env = isolatedEnvironment(home, home);
  const run = (args: string[], input?: string) =>
    execFileSync("git", args, { cwd: root, env, input, maxBuffer: 2 ** 30 });
  run(["init", "-qb", "main"]);
  run(["fast-import", "--quiet"], history());
  run(["reset", "-q", "--hard"]);
  const sessionAt = (id: string, time: number) =>
    new ClaudeSession({ id, cwd: root, start: new Date(time).toISOString() }).prompt("Add the rates");

  // The busy file's first edit is nearly as old as the repository, so all of its history matters.
  const early = sessionAt("early", timeOf(BUSY_EVERY) - 60_000);
  early.edit(BUSY_FILE, busyLine(0), busyLine(0) + busyLine(BUSY_EVERY)).save(home);
  const pending = sessionAt("pending", timeOf(SIZE));
  for (let n = 1; n <= PENDING; n++) {
    const edited = lineOf(`second${n}`) + lineOf(`pending${n}`);
    pending.edit(nameOf(n), lineOf(`second${n}`), edited);
    put(path.join(root, nameOf(n)), lineOf(`first${n}`) + edited);
  }
  pending.save(home);
  return { home, root, git: (...args: string[]) => run(args) };
}

export const gitSuite: Suite = async function* () {
  const { git, ...corpus } = largeRepository();
  const store = newStore();
  const cli = (...args: string[]) => runCli(corpus, store, args);
  const among = `among ${SIZE.toLocaleString("en")} files and commits`;
  cli("index");
  const [first] = await fastest(1, () => cli("changes"));
  yield { work: `The first question ${among}, which looks for renames`, measured: ms(first) };

  const [changes, diff] = await fastest(
    5,
    () => cli("changes"),
    () => git("diff"),
  );
  yield atMostTimes(`changes of ${PENDING} pending files ${among}`, changes, "git diff", diff, 20);
  const [blame, gitBlame] = await fastest(
    3,
    () => cli("blame", BUSY_FILE),
    () => git("blame", BUSY_FILE),
  );
  yield atMostTimes(`blame of a file whose whole history matters`, blame, "git blame", gitBlame, 2);

  const service = await serviceOn(corpus.home, { store });
  const busy = path.join(corpus.root, BUSY_FILE);
  const [withoutHistory] = await fastest(3, () => service.blame(busy, { withoutHistory: true }));
  yield { work: "The editor's first answer for that file", measured: ms(withoutHistory) };
  // A quick answer that is wrong measures nothing.
  const { files } = await service.changeSet(corpus.root);
  assert.equal(files.filter(({ ranges }) => ranges.length === 1).length, PENDING);
  assert.equal((await service.blame(busy)).ranges[0]?.sessionId, "early");
  await service.close();
};
