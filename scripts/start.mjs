// `npm start [-- FOLDER]`: installs, builds and opens an editor with the extension, on the folder or on the demo.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { ensureInstalled } from "./lib/install.mjs";
import { runNode } from "./lib/run.mjs";
import { exitOnSignals } from "./lib/scratch.mjs";

const [given, ...extra] = process.argv.slice(2);
// npm runs scripts in the project's root, and keeps the user's own folder in INIT_CWD.
const folder = given && resolve(process.env.INIT_CWD ?? ".", given);
if (extra.length > 0 || (folder && !statSync(folder, { throwIfNoEntry: false })?.isDirectory())) {
  console.error(extra.length > 0 ? "Usage: npm start [-- FOLDER]" : `${folder} is not a folder`);
  process.exit(2);
}

exitOnSignals();
try {
  ensureInstalled();
  runNode(["scripts/build.mjs"]);
  const { launch } = await import("./lib/launch.mjs");
  await launch(folder);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
