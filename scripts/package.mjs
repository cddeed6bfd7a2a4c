// Leaves one .vsix in the project's root.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "./lib/root.mjs";

await import("./prepare.mjs");
const { packVsix } = await import("./lib/vsix.mjs");

const { name, version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const earlier = readdirSync(root).filter((file) => file.startsWith(`${name}-`) && file.endsWith(".vsix"));
for (const file of earlier) rmSync(join(root, file));
console.log(packVsix(join(root, `${name}-${version}.vsix`)));
