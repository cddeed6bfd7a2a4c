import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { scratch } from "../../test/support/scratch";
import { runNpm } from "../lib/install.mjs";
import { root as checkout } from "../lib/root.mjs";
import { atLeastFaster, type Corpus, fastest, newStore, realCorpus, type Row, type Suite } from "./measure";

const VERSION = "20.0.24";
// Read now, since other suites change the home folder.
const PREFIX = path.join(os.homedir(), ".cache", "backstory-dev", `ccusage-${VERSION}`);
const ENVIRONMENT = { ...process.env };
const CCUSAGE = path.join(PREFIX, "node_modules/ccusage/src/cli.js");

export async function againstCcusage(corpus: Corpus, rounds: number, least: number): Promise<Row[]> {
  if (!fs.existsSync(CCUSAGE))
    runNpm(["install", "--prefix", PREFIX, "--ignore-scripts", "--no-audit", "--no-fund", `ccusage@${VERSION}`], {
      env: ENVIRONMENT,
    });
  const run = (script: string, args: string[], home: string, env: object) =>
    execFileSync(process.execPath, [script, ...args], {
      cwd: corpus.root,
      env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home, ...env },
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 2 ** 30,
    });
  const [store, emptyHome] = [newStore(), scratch()];
  const ours = (...flags: string[]) =>
    run(path.join(checkout, "dist/cli.js"), ["stats", "--all", ...flags], corpus.home, {
      BACKSTORY_HOME: store,
      BACKSTORY_ARCHIVE: "off",
    });
  const theirs = (...flags: string[]) =>
    run(CCUSAGE, ["daily", "--offline", ...flags], emptyHome, { CLAUDE_CONFIG_DIR: path.join(corpus.home, ".claude") });

  const { sessionCount, costUsd = 0 } = JSON.parse(ours("--json"));
  const { totalCost } = JSON.parse(theirs("--json")).totals;
  const [text, json, baseline] = await fastest(rounds, ours, () => ours("--json"), theirs);
  const speed = (flags: string, time: number) =>
    atLeastFaster(`warm stats ${flags}, ${sessionCount} sessions`, time, "ccusage", baseline, least);
  const cost = {
    work: "their cost",
    measured: `$${costUsd.toFixed(2)}; ccusage gives $${totalCost.toFixed(2)}`,
    target: "within 2%",
    holds: Math.abs(costUsd / totalCost - 1) <= 0.02,
  };
  return [speed("--all", text), speed("--all --json", json), cost];
}

export const statsSuite: Suite = async function* () {
  yield* await againstCcusage(realCorpus(), 3, 3);
};
