import assert from "node:assert/strict";
import fs from "node:fs";
import type { SessionService } from "../../src/service/session-service";
import { ClaudeSession } from "../support/claude";
import { doWork, echo, saveSubagent } from "../support/claude-work";
import { seeded } from "../support/random";
import { put, scratch } from "../support/scratch";
import { idsOf, openService, useServices } from "../support/service";

/** By session, the names of the files that count as its own. */
async function owned(service: SessionService) {
  await service.refresh();
  const names = async (id) => (await service.extractFiles(id)).map(({ path }) => path.split("/").at(-1)).join();
  const ids = idsOf(await service.listSessions());
  return Object.fromEntries(await Promise.all(ids.map(async (id) => [id, await names(id)])));
}

describe("history that a fork copied", () => {
  const { open, serve } = useServices();
  const original = () => new ClaudeSession({ id: "parent" }).prompt("Build the cart").edit("p");

  for (const order of ["012", "021", "102", "120", "201", "210"]) {
    it(`counts once, for its maker, when read in the order ${order}`, async () => {
      const parent = original();
      const child = parent.fork("child").prompt("Add tax").edit("c");
      const family = [parent, child, child.fork("a-grandchild").prompt("Add fees").edit("g")];
      const { home, service } = await serve();
      for (const at of order) {
        family[Number(at)].save(home);
        await service.refresh();
      }
      assert.deepEqual(await owned(service), { parent: "p", child: "c", "a-grandchild": "g" });
      assert.deepEqual(
        (await service.listSessions()).map(({ title, durationMs }) => [title, durationMs]),
        ["Add fees", "Add tax", "Build the cart"].map((title) => [title, 2000]),
      );
      const { promptCount, toolCalls, tokens } = await service.analytics();
      assert.deepEqual([promptCount, toolCalls, tokens?.output], [3, 3, 15]);
      assert.deepEqual(idsOf(await service.search("cart")), ["parent"]);
    });
  }

  it("changes hands as its maker appears, grows and goes", async () => {
    const parent = original();
    const home = scratch();
    parent.fork("child").wait(60_000).prompt("Add tax").edit("c").save(home);
    const service = await open(home, { archive: false });
    assert.deepEqual(await owned(service), { child: "p,c" });
    parent.save(home);
    assert.deepEqual(await owned(service), { parent: "p", child: "c" });
    const file = parent.edit("q").save(home);
    assert.deepEqual(await owned(service), { parent: "p,q", child: "c" });
    assert.equal((await service.analytics("child")).toolCalls, 1);
    fs.rmSync(file);
    assert.deepEqual(await owned(service), { child: "p,c" });
    assert.equal((await service.analytics("child")).toolCalls, 2);
  });

  it("stays with a recorded parent that went on later than the fork", async () => {
    const parent = original();
    const child = parent.fork("child");
    child.records = (parent.records as { uuid: string }[]).map((record) => ({
      ...{ ...record, sessionId: "child", uuid: `new-${record.uuid}` },
      forkedFrom: { sessionId: "parent", messageUuid: record.uuid },
    }));
    const { service } = await serve(child.prompt("Add tax").edit("c"), parent.wait(60_000).edit("q"));
    assert.deepEqual(await owned(service), { parent: "p,q", child: "c" });
    assert.equal((await service.analytics()).promptCount, 2);
  });

  it("is not suspected where unrelated sessions reuse a short call id", async () => {
    const call = (id) =>
      new ClaudeSession({ id }).assistant([{ type: "tool_use", id: "call_0", name: "Read", input: { file_path: id } }]);
    assert.deepEqual(await owned((await serve(call("x"), call("y"))).service), { x: "x", y: "y" });
  });

  async function everything(service: SessionService) {
    await service.refresh();
    const sessions = await service.listSessions();
    const each = async ({ id }) => [await service.extractFiles(id), await service.analytics(id)];
    return {
      sessions,
      details: await Promise.all(sessions.map(each)),
      history: await service.fileHistory("/home/dev/app"),
      found: await service.search("round"),
      doctor: { ...(await service.doctor()), store: undefined, archive: undefined },
    };
  }

  for (let seed = 0; seed < 12; seed++) {
    it(`is the same in an index kept up to date as in a clean one (seed ${seed})`, async () => {
      const random = seeded(seed);
      const home = scratch();
      const service = await open(home, { archive: false });
      const sessions = [doWork(new ClaudeSession({ id: "s" }).prompt("Begin"), random, 3)];
      for (let round = 1; round <= 20; round++) {
        const session = random.pick(sessions);
        const id = `${random.pick(["a", "z"])}${round}`;
        // Its clock is set apart, since events at the very same time have no order.
        const helper = () => doWork(session.fork(id).wait(round), random, 3);
        const changed = random.pick([
          () => doWork(session, random, 2).save(home),
          () => put(session.fileIn(home), doWork(session, random, 2).text.slice(0, -random.below(600) - 1)),
          () => sessions[sessions.push(doWork(session.fork(id), random, random.below(3))) - 1].save(home),
          () => {
            session.records.splice(random.below(session.records.length), 2);
            return session.save(home);
          },
          () => {
            const work = helper();
            work.records.splice(0, session.records.length);
            if (random.below(2)) echo(session, work).save(home);
            return saveSubagent(home, session, work);
          },
          () => void fs.rmSync(session.fileIn(home), { force: true }),
        ])();
        if (changed) fs.utimesSync(changed, round, round);
        const kept = await everything(service);
        if (round % 4 > 0) continue;
        const clean = await openService(home);
        assert.deepEqual(kept, await everything(clean).finally(() => clean.close()));
      }
    });
  }
});

describe("a subagent", () => {
  const { open } = useServices();
  const work = () => new ClaudeSession({ id: "a1", start: "2026-10-01T09:00:01.500Z" }).prompt("Look").edit("s");

  for (const [layout, save] of Object.entries({
    "in its own file": (home, parent) => saveSubagent(home, parent, work()),
    "in a workflow's folder": (home, parent) =>
      saveSubagent(home, parent, work(), "parent/subagents/workflows/w/agent-a1.jsonl"),
    "beside the sessions": (home, parent) => saveSubagent(home, parent, work(), "agent-a1.jsonl"),
    "inside the session's file": (_, parent) => work().records.map((one) => parent.raw({ ...one, isSidechain: true })),
    "echoed as progress": (_, parent) => echo(parent, work()),
    "both echoed and in its own file": (home, parent) => saveSubagent(home, echo(parent, work()), work()),
    "echoed only in part": (home, parent) => {
      const begun = work();
      begun.records.pop();
      saveSubagent(home, echo(parent, begun), work());
    },
  })) {
    it(`${layout} counts once, for its parent`, async () => {
      const home = scratch();
      const parent = new ClaudeSession({ id: "parent" }).prompt("Build the cart").call("Agent", { description: "Go" });
      save(home, parent);
      parent.wait(60_000).prompt("Now the tax").save(home);
      const service = await open(home);
      assert.deepEqual(await owned(service), { parent: "s" });
      const { promptCount, toolCounts, tokens } = await service.analytics();
      assert.deepEqual([promptCount, toolCounts, tokens?.output], [2, { Agent: 1, Edit: 1 }, 10]);
      const [{ edits, reason }] = await service.fileHistory("/home/dev/app/s");
      assert.deepEqual([edits, reason.prompt], [1, "Build the cart"]);
      assert.deepEqual((await service.doctor()).warnings, []);
    });
  }

  it("is no session while its parent is missing", async () => {
    const [home, parent] = [scratch(), new ClaudeSession({ id: "parent" }).prompt("Build")];
    saveSubagent(home, parent, work());
    const service = await open(home);
    assert.deepEqual(await owned(service), {});
    parent.save(home);
    assert.deepEqual(await owned(service), { parent: "s" });
  });
});
