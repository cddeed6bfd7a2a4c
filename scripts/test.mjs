// `npm test [-- STEP...]`: installs, then runs every step, also after one has failed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hasDisplay } from "./lib/environment.mjs";
import { ensureInstalled } from "./lib/install.mjs";
import { root } from "./lib/root.mjs";
import { exitOnSignals } from "./lib/scratch.mjs";
import { tally } from "./lib/tally.mjs";

exitOnSignals();
ensureInstalled();
const { findChromium } = await import("./lib/chromium.mjs");
const { ensureCodeServer } = await import("./lib/code-server.mjs");

function bin(packageName, name = packageName) {
  const folder = join(root, "node_modules", packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return join(folder, bin[name] ?? bin);
}

function headlessEditor(env) {
  findChromium();
  ensureCodeServer(env?.BACKSTORY_CODE_SERVER_VERSION);
}

const { engines } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
/** conda-forge has only some releases of code-server. This one is VS Code 1.99.3: change it with `engines.vscode`. */
const OLDEST_EDITOR = {
  BACKSTORY_VSCODE_VERSION: engines.vscode.replace("^", ""),
  BACKSTORY_CODE_SERVER_VERSION: "4.99.4",
};

const mocha = [bin("mocha"), "--fail-zero", "--forbid-only"];
const host = { args: [bin("tsx"), "test/support/editor-host.ts"], needs: hasDisplay() ? undefined : headlessEditor };

/**
 * The fault tests again, on the SQLite driver that `unit` did not use. Node has its own from 22.16 on, as in the current
 * code-server; the oldest one has Node 20, and so the bundled driver.
 */
function onOtherDriver() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  const hasOwnDriver = major > 22 || (major === 22 && minor >= 16);
  return {
    node: () => ensureCodeServer(hasOwnDriver ? OLDEST_EDITOR.BACKSTORY_CODE_SERVER_VERSION : undefined).node,
    args: [...mocha, ...["driver", "generations", "processes", "store"].map((name) => `test/faults/${name}.test.ts`)],
    env: { BACKSTORY_EXPECTED_DRIVER: hasOwnDriver ? "@photostructure/sqlite" : "node:sqlite" },
    skip: process.platform === "win32" && "code-server has no build for Windows",
  };
}

/**
 * `args` go to Node: this one, or the one that `node` finds. `needs` throws the reason why the step cannot run on this
 * machine; `skip` is one that CI accepts too.
 */
const STEPS = {
  build: { args: ["scripts/build.mjs"] },
  format: { args: [bin("prettier"), "--check", "."] },
  lint: { args: [bin("eslint"), "--max-warnings", "0", "."] },
  types: { args: [bin("typescript", "tsc")] },
  imports: { args: [bin("dependency-cruiser", "depcruise"), "src"] },
  unused: { args: [bin("knip"), "--no-progress"] },
  unit: { args: [...mocha, "test/**/*.test.{ts,tsx}"] },
  driver: onOtherDriver(),
  install: { args: [...mocha, "test/package/*.e2e.ts"] },
  host,
  oldest: { ...host, env: OLDEST_EDITOR },
  browser: {
    args: [...mocha, "--timeout", "240000", "test/browser/*.e2e.ts"],
    needs: headlessEditor,
    skip: process.platform === "win32" && "code-server has no build for Windows",
  },
};

async function runStep({ args, env, node, needs, skip }) {
  if (skip) {
    console.log(`Skipped: ${skip}`);
    return { passed: 0, failed: 0, skipped: 1 };
  }
  let program;
  try {
    needs?.(env);
    program = node?.() ?? process.execPath;
  } catch (error) {
    console.log(`Cannot run: ${error.message}`);
    return process.env.CI ? { passed: 0, failed: 1, skipped: 0 } : { passed: 0, failed: 0, skipped: 1 };
  }
  const child = spawn(program, args, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    output += text;
    process.stdout.write(text);
  });
  const [status] = await once(child, "close");
  return tally(status, output);
}

const describe = ({ passed, failed, skipped }) =>
  `${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ""}`;

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STEPS);
if (!names.every((name) => Object.hasOwn(STEPS, name))) {
  console.error(`The steps are: ${Object.keys(STEPS).join(", ")}`);
  process.exit(2);
}

const total = { passed: 0, failed: 0, skipped: 0 };
const rows = [];
for (const name of names) {
  console.log(`\n== ${name}`);
  const started = performance.now();
  const counts = await runStep(STEPS[name]);
  for (const key of Object.keys(total)) total[key] += counts[key];
  rows.push(`${name.padEnd(8)} ${describe(counts)} (${Math.round((performance.now() - started) / 1000)} s)`);
}
console.log(`\n${rows.join("\n")}\n\n${describe(total)}`);
process.exitCode = total.failed > 0 ? 1 : 0;
