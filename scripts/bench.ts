// Measures the built product beside baselines taken in the same run. `npm run bench -- parse` runs only the suites named.
import os from "node:os";
import { activationSuite } from "./bench/activation";
import { appendSuite } from "./bench/append";
import { blameSuite } from "./bench/blame";
import { filesSuite } from "./bench/files";
import { gitSuite } from "./bench/git";
import { growthSuite } from "./bench/growth";
import { indexSuite } from "./bench/indexing";
import type { Suite } from "./bench/measure";
import { parseSuite } from "./bench/parse";
import { searchSuite } from "./bench/search";
import { secretsSuite } from "./bench/secrets";
import { survivalSuite } from "./bench/survival";
import { stallSuite } from "./bench/stall";
import { statsSuite } from "./bench/stats";
import { teamSuite } from "./bench/team";
import { tenfoldSuite } from "./bench/tenfold";
import { timelineSuite } from "./bench/timeline";
import { typingSuite } from "./bench/typing";

const SUITES: Record<string, Suite> = {
  parse: parseSuite,
  files: filesSuite,
  blame: blameSuite,
  git: gitSuite,
  index: indexSuite,
  append: appendSuite,
  growth: growthSuite,
  team: teamSuite,
  search: searchSuite,
  typing: typingSuite,
  secrets: secretsSuite,
  survival: survivalSuite,
  stall: stallSuite,
  activation: activationSuite,
  stats: statsSuite,
  timeline: timelineSuite,
  tenfold: tenfoldSuite,
};

async function main() {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
  const unknown = names.filter((name) => !(name in SUITES));
  if (unknown.length > 0)
    throw new Error(`No suite ${unknown.join(", ")}. Choose from: ${Object.keys(SUITES).join(", ")}`);
  console.log(`${os.availableParallelism()} cores, ${os.cpus()[0]?.model}, Node ${process.versions.node}`);
  const ownHome = { HOME: os.homedir(), USERPROFILE: os.homedir() };
  for (const name of names) {
    // A suite moves the home folder to its transcripts, where the next must not install anything.
    Object.assign(process.env, ownHome);
    console.log(`\n${name}`);
    for await (const { work, measured, target, holds } of SUITES[name]()) {
      const verdict = holds === undefined ? "      " : holds ? "holds " : "MISSED";
      console.log(`  ${verdict} ${work}: ${measured}${target ? ` (target: ${target})` : ""}`);
      if (holds === false) process.exitCode = 1;
    }
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
