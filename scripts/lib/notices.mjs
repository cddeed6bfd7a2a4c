// The licences of the packages that esbuild really put in the bundles.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "./root.mjs";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice|third.party)/i;

/** From a build's metafile: the folders of the packages that gave it code, and the other outputs that it loads. */
export function contentsOf({ outputs }) {
  const all = Object.values(outputs);
  const inputs = all.flatMap(({ inputs }) => Object.entries(inputs)).filter(([, input]) => input.bytesInOutput > 0);
  const imports = all.flatMap(({ imports }) => imports).filter(({ path }) => path.startsWith("./lib."));
  return {
    packages: [...new Set(inputs.flatMap(([path]) => PACKAGE_FOLDER.exec(path) ?? []))],
    loads: imports.map(({ path }) => basename(path, ".js")),
  };
}

/** For a package whose own files do not say all that its licence, or code that it has inlined, asks for. */
function addedNotice(name) {
  const file = join(root, "scripts/notices", `${name.replace("@", "").replace("/", "-")}.txt`);
  return existsSync(file) ? readFileSync(file, "utf8").trim() : [];
}

function noticeOf(folder) {
  const read = (file) => readFileSync(join(root, folder, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const files = readdirSync(join(root, folder)).filter((file) => LICENCE_FILE.test(file));
  const texts = [addedNotice(name), files.sort().map((file) => read(file).trim())].flat();
  if (texts.length === 0) throw new Error(`${name} has no licence file: add its notice to scripts/notices/`);
  return [`${name} ${version}${license ? ` (${license})` : ""}`, ...texts].join("\n\n");
}

/** The notices for the outputs named and all that they load. `contents` gives an output's `contentsOf`. */
export function noticesFor(names, contents) {
  const reached = new Set(names);
  for (const name of reached) for (const library of contents(name).loads) reached.add(library);
  const folders = new Set([...reached].flatMap((name) => contents(name).packages));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  const heading = "Backstory includes the following work of others, each under its own licence.";
  return `${[heading, ...notices].join(`\n\n${"=".repeat(80)}\n`)}\n`;
}
