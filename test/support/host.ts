import { join } from "node:path";
import { root } from "../../scripts/lib/root.mjs";
import { put, scratch } from "./scratch";

/** A script that runs the built host in this environment alone, and writes "pid N" to its standard error. */
export const hostIn = (env: NodeJS.ProcessEnv) =>
  put(
    join(scratch(), "host.cjs"),
    `for (const name in process.env) delete process.env[name];
     Object.assign(process.env, ${JSON.stringify(env)});
     console.error("pid " + process.pid);
     require(${JSON.stringify(join(root, "dist/host.js"))});`,
  );

export const pidsIn = (text: string) => (text.match(/(?<=pid )\d+/g) ?? []).map(Number);
