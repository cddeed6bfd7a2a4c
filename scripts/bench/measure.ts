import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { scratch } from "../../test/support/scratch";

export interface Row {
  work: string;
  measured: string;
  target?: string;
  holds?: boolean;
}
export type Suite = () => AsyncIterable<Row>;

const ROOT = path.join(__dirname, "../..");
export const library: typeof import("../../src") = createRequire(__filename)(path.join(ROOT, "dist/index.js"));

export const ms = (time: number) => `${time.toFixed(time < 10 ? 2 : 0)} ms`;
export const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(bytes < 1e8 ? 1 : 0)} MB`;

/** The fastest time of each work. They take turns, so that other load on the machine slows all alike. */
export async function fastest(rounds: number, ...works: (() => unknown)[]) {
  const best = works.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    for (const [i, work] of works.entries()) {
      const start = performance.now();
      await work();
      best[i] = Math.min(best[i], performance.now() - start);
    }
  }
  return best;
}

export function atMostTimes(work: string, time: number, baseline: string, baselineTime: number, most: number): Row {
  const ratio = time / baselineTime;
  const measured = `${ms(time)}, ${ratio.toFixed(ratio < 0.1 ? 3 : 2)}× ${baseline} (${ms(baselineTime)})`;
  return { work, measured, target: `at most ${most}×`, holds: ratio <= most };
}

export function atLeastFaster(work: string, time: number, baseline: string, baselineTime: number, least: number): Row {
  const gain = baselineTime / time;
  const measured = `${ms(time)}, ${gain.toFixed(1)}× faster than ${baseline} (${ms(baselineTime)})`;
  return { work, measured, target: `at least ${least}×`, holds: gain >= least };
}

/** The baseline: read the file, and `JSON.parse` each line. */
export function parseEveryLine(file: string) {
  const bytes = fs.readFileSync(file);
  for (let start = 0, end; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(10, start);
    if (end < 0) end = bytes.length;
    try {
      JSON.parse(bytes.toString("utf8", start, end));
    } catch {
      // Real transcripts have torn lines.
    }
  }
}

export function ripgrep(...args: string[]) {
  const { error } = spawnSync("rg", ["--hidden", "--no-ignore", ...args], {
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 2 ** 30,
  });
  if (error) throw new Error(`The benchmark needs ripgrep (rg): ${error.message}`);
}

export const filesUnder = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((file) => path.join(folder, file))
    .filter((file) => fs.statSync(file).isFile());

export const bytesUnder = (folder: string) => filesUnder(folder).reduce((sum, file) => sum + fs.statSync(file).size, 0);

/** A service in this process that sees only this home. */
export function serviceOn(home: string, options = {}) {
  // Changed in place: the home folder is looked up in the real environment, which a new object would not reach.
  for (const name of Object.keys(process.env))
    if (!/^(?:PATH|SystemRoot|TMPDIR|TE?MP)$/i.test(name)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, { HOME: home, USERPROFILE: home });
  assert.equal(os.homedir(), home);
  return library.SessionService.open({ store: scratch(), archive: false, ...options });
}

export interface Corpus {
  home: string;
  root: string;
}

const CORPUS_HOME = process.env.BACKSTORY_BENCH_HOME;
const CORPUS_ROOT = process.env.BACKSTORY_BENCH_REPOSITORY;
const STAGER = path.join(ROOT, "../shared/acceptance/check");

/** Real transcripts and their repository: those that the variables name, else the acceptance corpus. */
export function realCorpus(): Corpus {
  if (CORPUS_HOME && CORPUS_ROOT) return { home: CORPUS_HOME, root: CORPUS_ROOT };
  if (!fs.existsSync(STAGER))
    throw new Error("This suite needs real transcripts: set BACKSTORY_BENCH_HOME and BACKSTORY_BENCH_REPOSITORY.");
  return JSON.parse(execFileSync(process.execPath, [STAGER, "stage"], { encoding: "utf8" }));
}

const REPORT_MEMORY = `process.on("exit",()=>console.error("\\n"+process.resourceUsage().maxRSS))`;

/** Runs the CLI as a whole process, and returns its peak memory in bytes. */
export function runCli({ home, root }: Corpus, store: string, args: string[], env = {}) {
  const preload = path.join(path.dirname(store), "report-memory.cjs");
  if (!fs.existsSync(preload)) fs.writeFileSync(preload, REPORT_MEMORY);
  const { status, stderr } = spawnSync(
    process.execPath,
    ["-r", preload, path.join(ROOT, "dist/cli.js"), ...args, "--json"],
    {
      cwd: root,
      env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home, BACKSTORY_HOME: store, ...env },
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    },
  );
  if (status !== 0) throw new Error(`backstory ${args.join(" ")} failed: ${stderr}`);
  return Number(stderr.trim().split("\n").at(-1)) * 1024;
}

export const nodeStart = () => execFileSync(process.execPath, ["-e", ""], { env: {} });

export const newStore = () => path.join(scratch(), "store");
