import { createRequire } from "node:module";
import { runNode } from "./run.mjs";

const vsce = createRequire(import.meta.url).resolve("@vscode/vsce/vsce");

export const EXTENSION_OUTPUTS = ["extension", "host", "read-worker", "webview"];

export function buildExtension() {
  runNode(["scripts/build.mjs", ...EXTENSION_OUTPUTS]);
}

/** Packs what is in dist/ now. */
export function packVsix(path) {
  const flags = ["--no-dependencies", "--allow-missing-repository", "--no-rewrite-relative-links"];
  runNode([vsce, "package", ...flags, "--out", path], { stdio: ["ignore", "ignore", 2] });
  return path;
}
