import fs from "node:fs";
import path from "node:path";
import { installFromCondaForge } from "../lib/conda.mjs";
import { run } from "../lib/run.mjs";
import type { Job, Recipe } from "./recipe";

type Installation = Pick<Job, "installed" | "node" | "version">;

function nodeFor({ node: needed = 0 }: Recipe, scratch: string) {
  if (Number.parseInt(process.versions.node) >= needed) return path.dirname(process.execPath);
  const prefix = path.join(scratch, "node");
  installFromCondaForge("nodejs", needed, prefix);
  return path.join(prefix, "bin");
}

function installPackage(recipe: Recipe, scratch: string, version = recipe.version ?? "latest") {
  const folder = path.join(scratch, "program");
  // An install script would run with the user's own home and network.
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  run("npm", ["install", "--prefix", folder, ...flags, `${recipe.package}@${version}`]);
  return folder;
}

/** Installs what is not `given` in the scratch folder. */
export function install(recipe: Recipe, scratch: string, given: Partial<Installation>): Installation {
  const installed = fs.realpathSync(given.installed ?? installPackage(recipe, scratch, given.version));
  const manifest = path.join(installed, "node_modules", recipe.package, "package.json");
  const { version } = JSON.parse(fs.readFileSync(manifest, "utf8"));
  if (given.installed && given.version && given.version !== version) {
    throw new Error(`${given.installed} has version ${version}, not ${given.version}.`);
  }
  return { installed, version, node: fs.realpathSync(given.node ?? nodeFor(recipe, scratch)) };
}
