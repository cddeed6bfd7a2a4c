import { createHash } from "node:crypto";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

/** A CommonJS bundle as the function that src/cli/launch.ts calls, and the bytecode of all of it. */
export function withCodeCache(bundle) {
  // V8 wants its bytecode to start at a multiple of 8 bytes.
  const hash = `// ${createHash("sha256").update(bundle).digest("hex").slice(0, 28)}\n`;
  const source = `${hash}(function (require, module, exports, __filename, __dirname) {${bundle}\n})`;
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  return { source: Buffer.from(source), cache: Buffer.concat([Buffer.from(hash), script.createCachedData()]) };
}
