// The licences of the packages that esbuild really put in the bundles.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "./root.mjs";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice|third.party)/i;

/** For packages whose own files do not say all that their licence asks for. */
const ATTRIBUTIONS = {
  "@iconify-icons/codicon": [
    "Codicons, copyright Microsoft Corporation: https://github.com/microsoft/vscode-codicons",
    "Licensed under CC BY 4.0, which disclaims warranties: https://creativecommons.org/licenses/by/4.0/",
    "Iconify converted the icons to SVG fragments. Backstory draws them in the colours of its pages.",
  ].join("\n"),
  "@photostructure/sqlite": [
    "Its binaries hold SQLite, which is in the public domain, and code from Node.js and node-addon-api,",
    "copyright Node.js contributors and Node.js API collaborators, under the MIT terms below.",
  ].join("\n"),
};

/** From a build's metafile: the folders of the packages that gave it code, and the other outputs that it loads. */
export function contentsOf({ outputs }) {
  const all = Object.values(outputs);
  const inputs = all.flatMap(({ inputs }) => Object.entries(inputs)).filter(([, input]) => input.bytesInOutput > 0);
  const imports = all.flatMap(({ imports }) => imports).filter(({ path }) => path.startsWith("./part-"));
  return {
    packages: [...new Set(inputs.flatMap(([path]) => PACKAGE_FOLDER.exec(path) ?? []))],
    loads: imports.map(({ path }) => basename(path, ".js")),
  };
}

function noticeOf(folder) {
  const read = (file) => readFileSync(join(root, folder, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const files = readdirSync(join(root, folder)).filter((file) => LICENCE_FILE.test(file));
  const texts = [ATTRIBUTIONS[name] ?? [], files.sort().map((file) => read(file).trim())].flat();
  if (texts.length === 0) throw new Error(`${name} has no licence file: add its notice to scripts/lib/notices.mjs`);
  return [`${name} ${version}${license ? ` (${license})` : ""}`, ...texts].join("\n\n");
}

/** The notices for the outputs named and all that they load. `contents` gives an output's `contentsOf`. */
export function noticesFor(names, contents) {
  const reached = new Set(names);
  for (const name of reached) for (const part of contents(name).loads) reached.add(part);
  const folders = new Set([...reached].flatMap((name) => contents(name).packages));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  const heading = "Backstory includes the following work of others, each under its own licence.";
  return `${[heading, ...notices].join(`\n\n${"=".repeat(80)}\n`)}\n`;
}
