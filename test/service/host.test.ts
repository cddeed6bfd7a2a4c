import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { root } from "../../scripts/lib/root.mjs";
import { ServiceClient } from "../../src/service/process/service-client";
import { ClaudeSession, uuid } from "../support/claude";
import { hostIn, pidsIn } from "../support/host";
import { scratch } from "../support/scratch";
import { useServices } from "../support/service";
import { until } from "../support/until";

const SESSIONS = 300;

describe("the service's process, in mid-index", function () {
  this.timeout(60_000);
  const { open } = useServices();
  const contentsOf = async (service) => [await service.listSessions(), await service.sessionsByFile("total.ts")];
  let home, hostPath, store, clean;

  beforeEach(async () => {
    [home, store] = [scratch(), join(scratch(), "store")];
    for (let n = 0; n < SESSIONS; n++) {
      new ClaudeSession({ id: uuid(`${n}`) }).prompt(`Task ${n}`).edit("total.ts").save(home);
    }
    hostPath = hostIn(isolatedEnvironment(home, store));
    clean = await contentsOf(await open(home));
  });

  it("is started again when it dies, finishes the index and goes on watching", async () => {
    const pids = [];
    let [wasKilled, restarted] = [false, undefined];
    const client = new ServiceClient({
      hostPath,
      serviceOptions: () => ({ store, background: true, watch: true, runGit: false }),
      onProgress: () => (wasKilled ||= pids.length > 0 && process.kill(pids[0], "SIGKILL")),
      onChange: () => undefined,
      onWarning: () => undefined,
      onRestart: () => (restarted = client.service.refresh()),
      onStderr: (text) => pids.push(...pidsIn(text)),
    });
    try {
      await assert.rejects(client.service.refresh(), /service stopped/);
      await until(() => restarted);
      assert.deepEqual(await contentsOf(client.service), clean);
      const { id } = new ClaudeSession();
      new ClaudeSession().prompt("Later").save(home);
      await until(() => client.service.getSessionMetadata(id));
      assert.equal(pids.length, 2);
    } finally {
      await client.close();
    }
  });

  for (const [how, ending] of Object.entries({
    closed: "void client.close().then(() => process.exit())",
    killed: `process.kill(process.pid, "SIGKILL")`,
  })) {
    it(`ends with a window that is ${how}, and nothing is lost`, async () => {
      const script = `
        const { ServiceClient } = require(${JSON.stringify(join(root, "src/service/process/service-client.ts"))});
        const client = new ServiceClient({
          hostPath: ${JSON.stringify(hostPath)},
          serviceOptions: () => ({ store: ${JSON.stringify(store)}, background: true, watch: true }),
          onProgress: ({ doneFiles }) => doneFiles > 0 && ${ending},
          onChange() {}, onWarning() {}, onRestart() {}, onStderr: console.log,
        });
        client.service.refresh().catch(() => undefined);`;
      const window = spawn(process.execPath, ["--import", "tsx", "-e", script], { cwd: root });
      let output = "";
      window.stdout.on("data", (text) => (output += text));
      await once(window, "close");
      const [pid] = pidsIn(output);
      assert.ok(pid);
      await until(() => !isAlive(pid));
      assert.deepEqual(await contentsOf(await open(home, { store })), clean);
    });
  }
});

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
