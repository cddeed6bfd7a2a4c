// Loaded before the CLI: kills the process at its KILL_AT-th use of the disk, or else says how many there were.
import fs from "node:fs";

const USES = /^(?:open|read|write|writeFile|appendFile|rename|link|unlink|rm|mkdir|fsync|copyFile|close)(?:Sync)?$/;
const { writeSync } = fs;
let uses = 0;

for (const owner of [fs, fs.promises]) {
  for (const name of Object.keys(owner).filter((name) => USES.test(name))) {
    owner[name] = new Proxy(owner[name], {
      apply(use, self, args) {
        if (++uses === Number(process.env.KILL_AT)) process.kill(process.pid, "SIGKILL");
        return Reflect.apply(use, self, args);
      },
    });
  }
}
process.on("exit", () => writeSync(2, `\n${uses}`));
