import { spawnSync } from "node:child_process";
import { root } from "./root.mjs";

/** Runs a program in the checkout and throws unless it succeeds. Its output is progress, so it goes to standard error. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ["inherit", 2, 2], ...options });
  if (error) throw error;
  if (status !== 0) throw new Error(`${[command, ...args].join(" ")} failed`);
}

export function runNode(args, options) {
  run(process.execPath, args, options);
}
