import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { setTimeout } from "node:timers/promises";
import type { Change } from "../../src/model/change";
import { PartialLook } from "../../src/service/indexing/partial-look";
import { LATEST_TRANSCRIPTS, MOST_ACTIVE_FOLDERS, WatchPlan } from "../../src/service/indexing/watch-plan";
import { PATROL } from "../../src/service/indexing/watcher";
import { ClaudeSession, uuid } from "../support/claude";
import { useIndexers } from "../support/indexer";
import { put, scratch } from "../support/scratch";
import { idsOf, useServices } from "../support/service";
import { until } from "../support/until";

const sessionIn = (project: string) => new ClaudeSession({ id: uuid(project), cwd: `/dev/${project}` }).prompt("Begin");

/** A project for each, the first the oldest. */
function oldSessions(home: string, count: number) {
  return Array.from({ length: count }, (_, n) => {
    const session = sessionIn(`project${n}`);
    const file = session.save(home);
    for (const old of [file, path.dirname(file)]) fs.utimesSync(old, 1000 + n, 1000 + n);
    return session;
  });
}

describe("a service that watches", function () {
  this.timeout(30_000);
  const { open } = useServices();
  afterEach(() => mock.restoreAll());

  async function watching(home: string, options = {}) {
    const service = await open(home, { background: true, watch: true, ...options });
    await service.refresh();
    // Lets the look that follows new watches go by.
    await setTimeout(300);
    const hasPrompts = (session: ClaudeSession, count: number) =>
      until(async () => (await service.getSessionMetadata(session.id))?.promptCount === count);
    return { service, hasPrompts };
  }

  it("follows an agent's folder that appears, grows, goes and comes back", async () => {
    const [home, session] = [scratch(), sessionIn("app")];
    const { service, hasPrompts } = await watching(home);
    session.save(home);
    await hasPrompts(session, 1);
    session.prompt("More").save(home);
    await hasPrompts(session, 2);
    fs.rmSync(path.join(home, ".claude"), { recursive: true });
    session.prompt("Again").save(home);
    await hasPrompts(session, 3);
    const other = sessionIn("other");
    other.save(home);
    await until(async () => idsOf(await service.listSessions()).includes(other.id));
  });

  it("sees an old session resumed in a folder with no watch, by the agent's log of prompts", async () => {
    const home = scratch();
    const [oldest] = oldSessions(home, MOST_ACTIVE_FOLDERS + 10);
    mock.method(globalThis, "setInterval", () => ({ unref: () => undefined }));
    const { hasPrompts } = await watching(home);
    put(path.join(home, ".claude/history.jsonl"), "{}\n");
    await setTimeout(100);
    oldest.prompt("Go on").save(home);
    await hasPrompts(oldest, 2);
  });

  it("sees changes by its patrol where the system gives no watch", async () => {
    const home = scratch();
    const [session] = oldSessions(home, 1);
    mock.method(fs, "watch", () => assert.fail("ENOSPC"));
    const { hasPrompts } = await watching(home);
    session.prompt("Go on").save(home);
    await hasPrompts(session, 2);
  });

  it("follows a transcript and its side file whose watch says nothing, as on macOS", async () => {
    const home = scratch();
    // The patrol goes by path, and would take many turns to reach the last.
    oldSessions(home, 20 * PATROL.files);
    const session = sessionIn("zebra");
    const file = session.save(home);
    mock.method(fs, "watch", () => Object.assign(new EventEmitter(), { close: () => undefined }));
    const { service, hasPrompts } = await watching(home, { archive: false });
    const patrols = mock.method(PartialLook.prototype, "checkFolders");
    session.prompt("Go on").save(home);
    await hasPrompts(session, 2);
    put(path.join(file.replace(/\.jsonl$/, ""), "custom-title.json"), '{"customTitle":"Stripes"}');
    await until(async () => (await service.getSessionMetadata(session.id))?.title === "Stripes");
    assert.ok(patrols.mock.callCount() < 10);
  });

  it("reads only the transcript that grew, and names its session and paths in every window", async () => {
    const [home, store, session] = [scratch(), scratch(), sessionIn("app")];
    oldSessions(home, 30);
    const file = session.save(home);
    mock.method(globalThis, "setInterval", () => ({ unref: () => undefined }));
    const windows: Change[][] = [[], []];
    for (const changes of windows)
      await watching(home, { store, archive: false, onChange: (change) => changes.push(change) });
    for (const changes of windows) changes.length = 0;
    const before = session.text.length;
    const [stat, list] = [mock.method(fs, "statSync"), mock.method(fs, "readdirSync")];
    fs.appendFileSync(file, session.edit("cart.ts").text.slice(before));
    await until(() => windows.every((changes) => changes.length > 0));
    const change = { sessions: [session.id], paths: ["/dev/app/cart.ts"] };
    assert.deepEqual(windows, [[change], [change]]);
    const looked = [...stat.mock.calls, ...list.mock.calls].map((call) => String(call.arguments[0]));
    assert.deepEqual(
      looked.filter((one) => one.startsWith(home) && !one.includes(session.id)),
      [],
    );
  });

  it("costs a fixed number of looks while idle, also with a transcript that is only in the archive", async () => {
    const home = scratch();
    const [deleted] = oldSessions(home, 300);
    const store = path.join(scratch(), "store");
    await (await open(home, { store })).refresh();
    fs.rmSync(path.dirname(deleted.fileIn(home)), { recursive: true });
    mock.method(Date, "now", () => new Date().getTime() + 10_000);
    await watching(home, { store, archive: false });
    const [stat, list] = [mock.method(fs, "statSync"), mock.method(fs, "readdirSync")];
    const inHome = () => stat.mock.calls.filter((call) => String(call.arguments[0]).startsWith(home)).length;
    await until(() => inHome() > 0);
    const first = inHome();
    // A transcript has one side file.
    assert.ok(first <= 2 * (LATEST_TRANSCRIPTS + PATROL.files) + PATROL.folders, String(first));
    await until(() => inHome() > first);
    assert.deepEqual(
      list.mock.calls.map((call) => String(call.arguments[0])).filter((one) => !one.startsWith(store)),
      [],
    );
  });
});

describe("the plan of watches", () => {
  const openIndexer = useIndexers();
  async function planOf(home: string) {
    const { indexer } = openIndexer(home);
    await indexer.reconcile();
    return new WatchPlan(indexer.machine);
  }

  it("does not grow with old sessions, and holds the way to the latest", async function () {
    this.timeout(30_000);
    const sizeAmong = async (count: number) => {
      const home = scratch();
      oldSessions(home, count);
      const latest = put(
        path.join(home, `.codex/sessions/2026/10/01/rollout-2026-10-01T09-00-00-${uuid("x")}.jsonl`),
        "",
      );
      const { folders } = await planOf(home);
      for (const above of ["..", "../..", "../../.."]) assert.ok(folders.has(path.join(latest, above)), above);
      return folders.size;
    };
    assert.equal(await sizeAmong(600), await sizeAmong(200));
  });

  it("heeds transcripts, their side files and their folders, and not an editor's other files", async () => {
    const home = scratch();
    const workspace = path.join(home, ".config/Code/User/workspaceStorage/abc");
    put(path.join(workspace, "state.vscdb"), "");
    const cursor = path.dirname(put(path.join(home, ".config/Cursor/User/globalStorage/state.vscdb"), ""));
    const plan = await planOf(home);
    fs.mkdirSync(path.join(workspace, "chatSessions"));
    assert.deepEqual(plan.concerned(workspace, "chatSessions"), [path.join(workspace, "chatSessions")]);
    assert.deepEqual(plan.concerned(cursor, "state.vscdb-wal"), [cursor]);
    assert.deepEqual(plan.concerned(workspace, "state.vscdb"), []);
    assert.deepEqual(plan.concerned(home, ".bash_history"), []);
  });
});
