// Bundles every entry point into dist/. `npm run build -- cli webview` builds only the outputs whose names start so.
import { build } from "esbuild";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { withCodeCache } from "./lib/code-cache.mjs";
import { contentsOf, noticesFor } from "./lib/notices.mjs";
import { root } from "./lib/root.mjs";
import { EXTENSION_OUTPUTS } from "./lib/vsix.mjs";

const sqliteEntry = createRequire(import.meta.url).resolve("@photostructure/sqlite");

/**
 * Modules that get a file of their own, dist/part-NAME.js, which all programs share. Heavy ones are listed so that only
 * a command that imports them with `import()` pays for reading them. A part has its own copy of what it imports, so
 * the error classes are one too.
 */
const PARTS = {
  "change-set-markdown": "src/report/change-set-markdown.ts",
  csv: "src/report/terminal/stats-csv.ts",
  errors: "src/model/errors.ts",
  export: "src/report/export/export-document.ts",
  "export-html": "src/report/export/html.tsx",
  mcp: "src/mcp/server.ts",
  tools: "src/mcp/tools.ts",
  parsers: "src/agents/reading/parser-libraries.ts",
  prices: "src/model/analytics/price-list.ts",
  "unicode-width": "src/report/terminal/unicode-width.ts",
};

const apart = {
  name: "parts",
  setup(builder) {
    builder.onResolve({ filter: /^\./ }, ({ path, resolveDir, kind }) => {
      const isIt = ([, source]) => join(root, source).replace(/\.tsx?$/, "") === join(resolveDir, path);
      const [name] = Object.entries(PARTS).find(isIt) ?? [];
      return name && kind !== "entry-point" ? { path: `./part-${name}.js`, external: true } : undefined;
    });
  },
};

const node = {
  platform: "node",
  format: "cjs",
  target: "node20",
  external: ["vscode"],
  plugins: [apart],
  supported: { "dynamic-import": false },
  // Its CommonJS build finds the native binaries in <bundle folder>/../prebuilds; its ES build cannot once bundled.
  alias: { "@photostructure/sqlite": sqliteEntry },
};
const browser = {
  platform: "browser",
  format: "iife",
  target: "es2022",
  minify: true,
  loader: { ".ttf": "file" },
  assetNames: "[name]",
};

function webviewEntries() {
  const folder = join(root, "src/webview");
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => existsSync(join(folder, name, "main.tsx")))
    .map((name) => [`webview/${name}`, `src/webview/${name}/main.tsx`, browser]);
}

const entries = [
  ["index", "src/index.ts", node],
  ["cli", "src/cli/launch.ts", node],
  ["cli-program", "src/cli/main.ts", node],
  ["extension", "src/extension/main.ts", node],
  ["host", "src/service/process/host.ts", node],
  ["read-worker", "src/service/indexing/read-worker.ts", node],
  ...Object.entries(PARTS).map(([name, source]) => [`part-${name}`, source, node]),
  ...webviewEntries(),
];

/** A running editor or CLI may load the file at any moment, so it must never be seen half written. */
function replaceFile(path, contents, mode) {
  if (existsSync(path) && readFileSync(path).equals(contents)) return;
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, contents, { mode });
  renameSync(draft, path);
}

function asExecutable(text) {
  return Buffer.from(text.startsWith("#!") ? text : `#!/usr/bin/env node\n${text}`);
}

/** Kept between builds, since one build may make only some outputs. */
const contentsFile = (name) => join(root, "out/bundled", `${name}.json`);

async function bundle([name, source, options]) {
  const { outputFiles, metafile } = await build({
    ...options,
    absWorkingDir: root,
    entryPoints: [`./${source}`],
    outfile: `dist/${name}.js`,
    bundle: true,
    write: false,
    metafile: true,
    logLevel: "warning",
  });
  replaceFile(contentsFile(name), Buffer.from(JSON.stringify(contentsOf(metafile))));
  for (const file of outputFiles) {
    if (name === "cli") replaceFile(file.path, asExecutable(file.text), 0o755);
    else if (name === "cli-program") {
      const { source, cache } = withCodeCache(file.text);
      replaceFile(file.path, source);
      replaceFile(file.path.replace(/js$/, "cache"), cache);
    } else replaceFile(file.path, file.contents);
  }
}

function copySqliteBinaries() {
  const from = join(dirname(sqliteEntry), "../prebuilds");
  for (const name of readdirSync(from, { recursive: true }).filter((name) => name.endsWith(".node"))) {
    replaceFile(join(root, "prebuilds", name), readFileSync(join(from, name)));
  }
}

function writeNotices(file, outputs) {
  const names = outputs.map(([name]) => name);
  if (!names.every((name) => existsSync(contentsFile(name)))) return;
  const text = noticesFor(names, (name) => JSON.parse(readFileSync(contentsFile(name), "utf8")));
  replaceFile(join(root, "dist", file), Buffer.from(text));
}

const startingWith = (prefixes) => entries.filter(([name]) => prefixes.some((prefix) => name.startsWith(prefix)));

const prefixes = process.argv.slice(2);
const chosen = prefixes.length === 0 ? entries : startingWith(prefixes);
if (chosen.length === 0) {
  console.error(`No such output. Choose from: ${entries.map(([name]) => name).join(", ")}`);
  process.exit(2);
}

const parts = startingWith(["part-"]);

copySqliteBinaries();
await Promise.all(
  [...new Set([...chosen, ...parts])].map((entry) =>
    bundle(entry).catch((error) => {
      // esbuild has already printed its own errors in full.
      console.error(`Could not build ${entry[1]}${error.errors ? "" : `: ${error.message}`}`);
      process.exitCode = 1;
    }),
  ),
);
if (!process.exitCode) {
  writeNotices("third-party-notices.txt", entries);
  writeNotices("third-party-notices-extension.txt", startingWith(EXTENSION_OUTPUTS));
}
