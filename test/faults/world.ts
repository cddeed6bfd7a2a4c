// What the fault tests share: a home with transcripts, the built CLI on it, and the answers to compare.
import assert from "node:assert/strict";
import { spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { text } from "node:stream/consumers";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { AGENTS } from "../../src/agents/agents";
import type { FileAccess } from "../../src/model/accesses";
import type { SessionService } from "../../src/service/session-service";
import { ClaudeSession, uuid } from "../support/claude";
import { doWork, saveSubagent } from "../support/claude-work";
import { seeded } from "../support/random";
import { scratch } from "../support/scratch";
import { openService } from "../support/service";

export const ROOT = path.join(__dirname, "../..");
/** For faults that Windows does not have: signals, pipes, owners and `ulimit`. */
export const describeOnUnix = (title: string, tests: () => void) =>
  (process.platform === "win32" ? describe.skip : describe)(title, function () {
    // They start many processes, which a busy machine makes slow.
    this.timeout(Math.max(this.timeout(), 180_000));
    tests();
  });

export const writeExamples = (agent: string, home: string) =>
  createRequire(__filename)(`../agents/${agent}/examples`).writeExamples(home);

export const filesUnder = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => path.join(folder, name))
    .filter((file) => fs.lstatSync(file).isFile())
    .sort();

/** The file that each busy session adds a line to. It is not on the disk, so blame is given its text. */
export const BLAMED_FILE = "/home/dev/app/rates.ts";
const lineOf = (seed: number) => `export const rate${seed} = roundToTheNearestCent(${seed});\n`;
const BLAMED_TEXT = Array.from({ length: 12 }, (_, i) => lineOf(i - 2)).join("");

export function busySession(seed: number, steps = 30) {
  const session = new ClaudeSession({ id: uuid(`busy ${seed}`) }).prompt(`Round total ${seed}`);
  return doWork(session.edit(BLAMED_FILE, "", lineOf(seed)), seeded(seed), steps);
}

/** The history and the blame of the files that were written, with ids in place of sessions. */
async function filesOf(service: SessionService, accesses: FileAccess[]) {
  const written = accesses.filter(({ operation }) => operation === "write").map((access) => access.path);
  const files = [];
  for (const file of [...new Set(written)].filter((one) => path.isAbsolute(one)).sort()) {
    const history = (await service.fileHistory(file)).map((entry) => ({ ...entry, session: entry.session.id }));
    const { ranges } = await service.blame(file, { text: BLAMED_TEXT });
    files.push({ file, history, ranges });
  }
  return files;
}

/** Everything that the index knows, in an order that does not depend on which file was read first. */
export async function answersOf(service: SessionService) {
  await service.refresh();
  const listed = (await service.listSessions()).sort((a, b) => a.id.localeCompare(b.id));
  // Whether a session is running depends on the clock, and whether it is archived on the fault.
  const sessions = listed.map((session) => ({ ...session, isRunning: undefined, archived: undefined }));
  const accesses = await Promise.all(sessions.map(({ id }) => service.extractFiles(id)));
  const found = (await service.search("round")).map(({ session }) => session.id).sort();
  return {
    sessions,
    accesses,
    found,
    files: await filesOf(service, accesses.flat()),
    analytics: await service.analytics(),
  };
}

export async function using<T>(home: string, store: string, use: (service: SessionService) => Promise<T>) {
  const service = await openService(home, { store });
  try {
    return await use(service);
  } finally {
    await service.close();
  }
}

export const answersIn = (home: string, store = path.join(scratch(), "store")) => using(home, store, answersOf);

interface Launch extends SpawnOptions {
  /** The program and its first arguments. */
  through?: string[];
  cli?: string;
}

export class World {
  readonly folder = scratch();
  readonly home = path.join(this.folder, "home");
  readonly store = path.join(this.folder, "store");

  /** With sessions, a fork and a subagent: what depends on the order of reading. */
  constructor(sessions = 3, steps = 30) {
    for (let seed = 0; seed < sessions; seed++) busySession(seed, steps).save(this.home);
    const parent = busySession(0, steps);
    doWork(parent.fork(uuid("busy fork")), seeded(-1), 10).save(this.home);
    saveSubagent(this.home, parent, busySession(-2));
  }

  withEveryAgent() {
    for (const { id } of AGENTS) writeExamples(id, this.home);
    return this;
  }

  start(args: string[], { through = [process.execPath], cli = path.join(ROOT, "dist/cli.js"), ...more }: Launch = {}) {
    const env = { ...isolatedEnvironment(this.home, this.store), ...more.env };
    const child = spawn(through[0], [...through.slice(1), cli, ...args], { cwd: this.folder, ...more, env });
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { child, ended: ended.then(([stdout, stderr, [status, signal]]) => ({ stdout, stderr, status, signal })) };
  }

  run(args: string[], launch?: Launch) {
    return this.start(args, launch).ended;
  }

  async json(args: string[], launch?: Launch) {
    const { stdout, stderr, status } = await this.run([...args, "--json"], launch);
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  }

  answers() {
    return answersIn(this.home, this.store);
  }

  async assertClean(message?: string) {
    assert.deepEqual(await this.answers(), await answersIn(this.home), message);
  }

  indexFiles() {
    return filesUnder(this.store).filter((file) => /^index-v\d+\.db/.test(path.basename(file)));
  }

  /** What is left once the agents' files and the index are gone. Both are put back or rebuilt afterwards. */
  async archived() {
    const aside = `${this.home}-aside`;
    fs.renameSync(this.home, aside);
    try {
      for (const file of this.indexFiles()) fs.rmSync(file);
      return await this.answers();
    } finally {
      fs.renameSync(aside, this.home);
    }
  }

  /** What a store that met no fault would have archived. */
  async cleanArchive() {
    const aside = `${this.store}-aside`;
    fs.mkdirSync(this.store, { recursive: true });
    fs.renameSync(this.store, aside);
    try {
      await this.json(["index"]);
      return await this.archived();
    } finally {
      fs.rmSync(this.store, { recursive: true });
      fs.renameSync(aside, this.store);
    }
  }
}
