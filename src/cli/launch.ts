// Starts the CLI from the bytecode that the build made: compiling it is a large part of a quick command's time.
import fs from "node:fs";
import path from "node:path";
import { Script } from "node:vm";

const filename = path.join(__dirname, "cli-program.js");
const source = fs.readFileSync(filename);
const cacheFile = path.join(__dirname, "cli-program.cache");
const cache = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined;
// V8 refuses the bytecode of another version of itself, but not of another source. So both begin with the source's hash.
const hash = source.subarray(0, source.indexOf("\n") + 1);
const cachedData = cache?.subarray(0, hash.length).equals(hash) ? cache.subarray(hash.length) : undefined;

type Program = (require: NodeJS.Require, module: NodeJS.Module, exports: unknown, file: string, folder: string) => void;
const program = new Script(source.toString(), { filename, cachedData }).runInThisContext() as Program;
program(require, module, exports, filename, __dirname);
