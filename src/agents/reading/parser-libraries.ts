// Bundled apart, and loaded through parsers.ts.
export { parse as parseJavaScript } from "acorn";
export { parse as parseBash } from "unbash";
export { parse as parseYaml } from "yaml";
