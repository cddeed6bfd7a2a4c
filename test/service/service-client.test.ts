import assert from "node:assert/strict";
import { join } from "node:path";
import { createDemo } from "../../fixtures/demo/create-demo";
import { createScratch } from "../../scripts/lib/scratch.mjs";
import { UserError } from "../../src/model/errors";
import { ServiceClient } from "../../src/service/process/service-client";
import { hostIn, pidsIn } from "../support/host";

describe("ServiceClient", () => {
  let demo, client, options, pids, events;

  before(() => {
    demo = createDemo();
  });

  beforeEach(() => {
    const scratch = createScratch();
    const hostPath = hostIn(demo.env);
    options = { store: join(scratch, "store"), background: true };
    pids = [];
    events = new Set();
    client = new ServiceClient({
      hostPath,
      serviceOptions: () => options,
      onProgress: () => events.add("progress"),
      onChange: () => events.add("change"),
      onWarning: () => events.add("warning"),
      onRestart: () => events.add("restart"),
      onStderr: (text) => pids.push(...pidsIn(text)),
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

  it("rejects a cancelled call with an AbortError, and answers the others", async () => {
    await client.service.refresh();
    const controller = new AbortController();
    const service = client.service.withSignal(controller.signal);
    assert.equal((await service.requireSession(demo.ids.docs)).title, "Document the limits");

    const stale = service.survival({}, [demo.folder]);
    const other = client.service.withSignal(new AbortController().signal).listSessions({ limit: 1 });
    await new Promise(setImmediate);
    controller.abort();
    await assert.rejects(stale, { name: "AbortError" });
    await assert.rejects(service.listSessions(), { name: "AbortError" });
    assert.equal((await other).length, 1);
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
