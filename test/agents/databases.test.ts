import assert from "node:assert/strict";
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { buildSync } from "esbuild";
import { databaseFormat } from "../../src/agents/opencode/database";
import { writeDatabase } from "../support/databases";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";
import { insertSession, rootIn, saveSession, user } from "./opencode/examples";

const ROOT = path.resolve(__dirname, "../..");
const env = { ...process.env, NODE_PATH: path.join(ROOT, "node_modules") };
const WRITER = `const database = new (require("@photostructure/sqlite").DatabaseSync)(process.argv[2]);
  process.on("message", (sql) => { try { database.exec(sql); } finally { process.send("done"); } });`;
const retitle = (title: string) => `UPDATE session SET title = '${title}' WHERE id = 'ses_a'`;
const contentsOf = (folder: string) =>
  fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name))]);

describe("another program's database", () => {
  const { open } = useServices();
  let home: string, file: string, writer;

  /** In a process of its own, as locks and shared memory behave otherwise within one. */
  async function agentRuns(sql: string) {
    writer ??= fork(put(path.join(scratch(), "writer.cjs"), WRITER), [file], { env, execArgv: [] });
    writer.send(sql);
    await once(writer, "message");
  }
  async function agentDies() {
    if (writer?.kill("SIGKILL")) await once(writer, "exit");
    writer = undefined;
  }
  async function titles(service) {
    const before = contentsOf(rootIn(home));
    await service.refresh();
    assert.deepEqual(contentsOf(rootIn(home)), before);
    return (await service.listSessions()).map(({ title }) => title).join();
  }

  beforeEach(() => {
    home = scratch();
    saveSession(home, "ses_a", [user(2, "A")]);
    file = saveSession(home, "ses_b", [user(1, "B")]);
  });
  afterEach(async () => {
    mock.restoreAll();
    await agentDies();
  });

  it("gets no log or index beside it while it is closed", async () => {
    writeDatabase(file, (database) => {
      database.exec("PRAGMA journal_mode = WAL");
    });
    assert.equal(await titles(await open(home)), "A,B");
    assert.deepEqual(fs.readdirSync(rootIn(home)), ["opencode.db"]);
  });

  it("shows the committed rows in its log: while in use, after a crash, and in a backup", async () => {
    await agentRuns(`PRAGMA journal_mode = WAL; ${retitle("One")}`);
    const services = [await open(home), await open(scratch(), { transcriptFolders: [home] })];
    for (const service of services) assert.equal(await titles(service), "One,B");
    await agentRuns(`${retitle("Two")}; BEGIN; ${retitle("Never")}`);
    for (const service of services) assert.equal(await titles(service), "Two,B");
    await agentDies();
    assert.equal(await titles(await open(home)), "Two,B");
    fs.rmSync(`${file}-shm`);
    assert.equal(await titles(await open(home)), "Two,B");
  });

  it("is let go of at once, so that its program can tidy its log away", async () => {
    await agentRuns(`PRAGMA journal_mode = WAL; ${retitle("One")}`);
    // Not through `titles`: closing any handle of a file drops this process's locks on it.
    assert.equal(databaseFormat.parts(file).length, 2);
    await agentRuns("PRAGMA journal_mode = DELETE");
    assert.deepEqual(fs.readdirSync(rootIn(home)), ["opencode.db"]);
  });

  it("keeps its last good state while it is locked, and is read once it is free", async () => {
    const service = await open(home);
    await service.refresh();
    await agentRuns(`${retitle("One")}; BEGIN EXCLUSIVE`);
    assert.equal(await titles(service), "A,B");
    assert.match((await service.doctor()).warnings.join(), /locked/);
    await agentRuns("COMMIT");
    assert.equal(await titles(service), "One,B");
    assert.deepEqual((await service.doctor()).warnings, []);
  });

  it("keeps its last good state while it is rewritten", async () => {
    const service = await open(home);
    await service.refresh();
    const next = fs.readFileSync(saveSession(scratch(), "ses_c", [user(1, "C")]));
    for (const length of [0, 10, 100, 4096, next.length - 4096]) {
      put(file, next.subarray(0, length));
      assert.equal(await titles(service), "A,B");
    }
    put(file, next);
    assert.equal(await titles(service), "C");
  });

  it("has only its changed sessions read again, and one that failed tried again", async () => {
    const service = await open(home);
    await service.refresh();
    const read = mock.method(databaseFormat, "read");
    read.mock.mockImplementationOnce(() => {
      throw Object.assign(new Error("database is locked"), { code: "BUSY" });
    });
    saveSession(home, "ses_b", [user(1, "B, changed in place")]);
    await service.refresh();
    assert.equal(await titles(service), "A,B, changed in place");
    writeDatabase(file, (database) => database.run("DELETE FROM session WHERE id = 'ses_a'"));
    assert.equal(await titles(service), "B, changed in place");
    assert.deepEqual(
      read.mock.calls.map((one) => one.arguments[0].part),
      ["ses_b", "ses_b"],
    );
  });

  it("can be left while a worker thread reads it", () => {
    writeDatabase(file, (database) => {
      insertSession(
        database,
        "ses_a",
        Array.from({ length: 300 }, (_, second) => user(second, "Go")),
      );
    });
    const outdir = scratch();
    const entryPoints = ["read-pool", "read-worker"].map((name) =>
      path.join(ROOT, "src/service/indexing", `${name}.ts`),
    );
    buildSync({
      entryPoints,
      outdir,
      bundle: true,
      platform: "node",
      external: ["@photostructure/sqlite"],
      logLevel: "error",
    });
    const job = {
      store: scratch(),
      file: { path: file, format: databaseFormat.name, modifiedMs: 1 },
      part: { part: "ses_a", stamp: "1" },
    };
    const script = `const pool = require("./read-pool").openReadPool({ totalBytes: Infinity, totalFiles: 1 });
      const [first] = Array.from({ length: 20 }, () => pool.run(${JSON.stringify(job)}));
      first.then(({ update }) => pool.close().then(() => console.log(update.events.length)));`;
    const { status, stdout } = spawnSync(process.execPath, ["-e", script], { cwd: outdir, env, encoding: "utf8" });
    assert.deepEqual([status, stdout], [0, "300\n"]);
  });
});
