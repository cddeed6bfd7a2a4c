// Makes everything that the npm package ships. npm runs it before packing, and when installing from a git URL.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { ensureInstalled } from "./lib/install.mjs";
import { root } from "./lib/root.mjs";
import { runNode } from "./lib/run.mjs";

ensureInstalled();
runNode(["scripts/build.mjs"]);
rmSync(join(root, "dist/types"), { recursive: true, force: true });
runNode(["node_modules/typescript/bin/tsc", "--project", "scripts/tsconfig.types.json"]);
