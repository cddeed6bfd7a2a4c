import { createHash } from "node:crypto";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

/** esbuild leaves other characters in regular expressions, and one would double the size of the whole text in memory. */
const inAscii = (code) => code.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** A CommonJS bundle as the function that src/cli/launch.ts calls, and the bytecode of all of it. */
export function withCodeCache(bundle) {
  // V8 wants its bytecode to start at a multiple of 8 bytes.
  const hash = `// ${createHash("sha256").update(bundle).digest("hex").slice(0, 28)}\n`;
  const source = `${hash}(function (require, module, exports, __filename, __dirname) {${inAscii(bundle)}\n})`;
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  return { source: Buffer.from(source), cache: Buffer.concat([Buffer.from(hash), script.createCachedData()]) };
}
