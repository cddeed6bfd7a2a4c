// Makes everything that the npm package ships. npm runs it before packing, and when installing from a git URL.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureInstalled } from "./lib/install.mjs";
import { root } from "./lib/root.mjs";
import { runNode } from "./lib/run.mjs";

/** One file of only the types that the library's exports reach: the inner ones need Node's types, and are no promise. */
async function writeDeclarations() {
  const { generateDtsBundle } = await import("dts-bundle-generator");
  const preferredConfigPath = join(root, "scripts/tsconfig.types.json");
  runNode(["node_modules/typescript/bin/tsc", "--project", preferredConfigPath]);
  const entry = {
    filePath: join(root, "out/types/index.d.ts"),
    output: { noBanner: true, exportReferencedTypes: false },
  };
  const [text] = generateDtsBundle([entry], { preferredConfigPath });
  const folder = join(root, "dist/types");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  writeFileSync(join(folder, "index.d.ts"), text);
}

ensureInstalled();
runNode(["scripts/build.mjs"]);
await writeDeclarations();
