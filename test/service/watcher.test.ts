import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { setTimeout } from "node:timers/promises";
import { scanFolders, transcriptFolders } from "../../src/service/indexing/scan";
import { MOST_ACTIVE_FOLDERS, WatchPlan } from "../../src/service/indexing/watch-plan";
import { PATROL } from "../../src/service/indexing/watcher";
import { ClaudeSession, uuid } from "../support/claude";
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

  it("costs a fixed number of looks while idle", async () => {
    const home = scratch();
    const [deleted] = oldSessions(home, 200);
    const store = path.join(scratch(), "store");
    await (await open(home, { store })).refresh();
    fs.rmSync(path.dirname(deleted.fileIn(home)), { recursive: true });
    await watching(home, { store, archive: false });
    const [stat, list] = [mock.method(fs, "statSync"), mock.method(fs, "readdirSync")];
    await until(() => stat.mock.callCount() > 0);
    assert.equal(stat.mock.callCount(), PATROL.paths);
    await until(() => stat.mock.callCount() > PATROL.paths);
    assert.equal(list.mock.callCount(), 0);
  });
});

describe("the plan of watches", () => {
  const planOf = (home: string) =>
    new WatchPlan(scanFolders(transcriptFolders({ home, env: {}, platform: "linux" }, [])), () => 0);

  it("does not grow with old sessions, and holds the way to the latest", () => {
    const [few, many] = [200, 600].map((count) => {
      const home = scratch();
      oldSessions(home, count);
      const latest = put(
        path.join(home, `.codex/sessions/2026/10/01/rollout-2026-10-01T09-00-00-${uuid("x")}.jsonl`),
        "",
      );
      const { folders } = planOf(home);
      for (const above of ["..", "../..", "../../.."]) assert.ok(folders.has(path.join(latest, above)), above);
      return folders.size;
    });
    assert.equal(many, few);
  });

  it("heeds transcripts, their side files and their folders, and not an editor's other files", () => {
    const home = scratch();
    const workspace = path.join(home, ".config/Code/User/workspaceStorage/abc");
    put(path.join(workspace, "state.vscdb"), "");
    const cursor = path.dirname(put(path.join(home, ".config/Cursor/User/globalStorage/state.vscdb"), ""));
    const plan = planOf(home);
    fs.mkdirSync(path.join(workspace, "chatSessions"));
    assert.ok(plan.matters(workspace, "chatSessions"));
    assert.ok(plan.matters(cursor, "state.vscdb-wal"));
    assert.ok(!plan.matters(workspace, "state.vscdb"));
    assert.ok(!plan.matters(home, ".bash_history"));
  });
});
