import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { followChanges, type Shown } from "../../src/extension/follow-changes";
import type { Change } from "../../src/model/change";
import { serviceThrough } from "../../src/service/process/rpc";

const changeOf = (id: string): Change => ({ sessions: [id], paths: [] });

/** A view of the session "mine", whose answer is on its way until `loaded` resolves. */
function follow(loaded?: Promise<void>) {
  const view = { updates: 0, errors: 0, announce: (change: Change) => void change };
  const service = serviceThrough(async (_method, [change]: [Exclude<Change, string>]) => {
    if (change.sessions.includes("broken")) throw new Error("The service stopped");
    return change.sessions.includes("mine");
  });
  const app = { service, log: { error: () => view.errors++ }, onDidChange: (listener) => (view.announce = listener) };
  const shown = async (): Promise<Shown> => {
    await loaded;
    return { sessions: ["mine"] };
  };
  followChanges(app as never, shown, () => view.updates++);
  return view;
}

describe("a view that follows changes", () => {
  it("is updated for those that concern it, and when that cannot be told", async () => {
    const view = follow();
    const updates = [];
    for (const change of [changeOf("other"), changeOf("mine"), "everything", changeOf("broken")] as Change[]) {
      view.announce(change);
      await setImmediate();
      updates.push(view.updates);
    }
    assert.deepEqual(updates, [0, 1, 2, 3]);
    assert.equal(view.errors, 1);
  });

  it("loses none that come while its answer is on its way, and logs no cancellation", async () => {
    let endLoad: () => void;
    const view = follow(new Promise((resolve) => (endLoad = resolve)));
    for (const change of [changeOf("other"), "everything", changeOf("mine"), changeOf("other")] as Change[]) {
      view.announce(change);
    }
    assert.equal(view.updates, 1);
    endLoad();
    await setImmediate();
    assert.equal(view.updates, 2);
    assert.equal(view.errors, 0);
  });
});
