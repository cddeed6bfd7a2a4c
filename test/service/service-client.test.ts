import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createDemo } from "../../fixtures/demo/create-demo";
import { root } from "../../scripts/lib/root.mjs";
import { createScratch } from "../../scripts/lib/scratch.mjs";
import { UserError } from "../../src/model/errors";
import { ServiceClient } from "../../src/service/service-client";

describe("ServiceClient", () => {
  let demo, client, options, pids, events;

  before(() => {
    demo = createDemo();
  });

  beforeEach(() => {
    const scratch = createScratch();
    // The built host, in the demo's home, and telling its process id.
    const hostPath = join(scratch, "host.cjs");
    const [env, built] = [demo.env, join(root, "dist/host.js")].map((value) => JSON.stringify(value));
    writeFileSync(
      hostPath,
      `for (const name in process.env) delete process.env[name];
       Object.assign(process.env, ${env}); console.error("pid " + process.pid); require(${built});`,
    );
    options = { store: join(scratch, "store"), background: true };
    pids = [];
    events = new Set();
    client = new ServiceClient({
      hostPath,
      serviceOptions: () => options,
      onProgress: () => events.add("progress"),
      onChange: () => events.add("change"),
      onRestart: () => events.add("restart"),
      onStderr: (text) => pids.push(...(text.match(/(?<=pid )\d+/g) ?? []).map(Number)),
    });
  });

  afterEach(() => client.close());

  it("answers from another process, and tells of progress and changes", async () => {
    await client.service.refresh();
    const sessions = await client.service.listSessions({ since: new Date(0) });
    assert.deepEqual(sessions.map(({ id }) => id).sort(), Object.values(demo.ids).sort());
    assert.deepEqual([...events].sort(), ["change", "progress"]);
  });

  it("keeps a UserError apart from other errors", async () => {
    await assert.rejects(client.service.requireSession("nothing"), UserError);
    await assert.rejects(
      client.service.unheardOf(),
      (error) => !(error instanceof UserError) && /unheardOf/.test(error.message),
    );
  });

  it("fails the calls of a host that dies, and starts another for the next", async () => {
    await client.service.refresh();
    process.kill(pids[0], "SIGKILL");
    await assert.rejects(client.service.listSessions(), /service stopped/);
    assert.equal((await client.service.getSessionMetadata(demo.ids.docs)).title, "Document the limits");
  });

  it("answers a call that is under way with the new options when it is reopened", async () => {
    const pending = client.service.doctor();
    options = { ...options, transcriptFolders: [createScratch()] };
    await client.reopen();
    assert.ok((await pending).folders.some(({ path }) => path === options.transcriptFolders[0]));
  });

  it("tries again after a store that could not be opened", async () => {
    const good = options;
    options = { ...options, store: join(demo.folder, "README.md", "store") };
    await assert.rejects(client.service.listSessions(), /README\.md/);
    options = good;
    assert.deepEqual(await client.service.listSessions(), []);
  });

  it("leaves no process behind, and starts none once closed", async () => {
    await client.service.refresh();
    await client.close();
    assert.throws(() => process.kill(pids[0], 0), { code: "ESRCH" });
    await assert.rejects(client.service.listSessions(), /closed/);
  });
});
