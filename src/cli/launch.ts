// Starts the CLI from the bytecode that the build made: compiling it is a large part of a quick command's time.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { lazily } from "./lazy-builtins";

const filename = join(__dirname, "cli-program.js");
// The build keeps it to ASCII, which needs no decoding.
const source = readFileSync(filename, "latin1");
const cacheFile = join(__dirname, "cli-program.cache");
const cache = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
// V8 refuses the bytecode of another version of itself, but not of another source. So both begin with the source's hash.
const hash = source.slice(0, source.indexOf("\n") + 1);
const cachedData = cache?.toString("latin1", 0, hash.length) === hash ? cache.subarray(hash.length) : undefined;

type Program = (
  load: (name: string) => unknown,
  module: NodeJS.Module,
  exports: unknown,
  file: string,
  folder: string,
) => void;
const program = new Script(source, { filename, cachedData }).runInThisContext() as Program;
program(lazily(require), module, exports, filename, __dirname);
