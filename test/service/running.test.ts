import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { ClaudeSession, REJECTION, uuid } from "../support/claude";
import { put, scratch } from "../support/scratch";
import { idsOf, useServices } from "../support/service";
import { until } from "../support/until";

const begun = (name: string, cwd: string, secondsAgo = 10) =>
  new ClaudeSession({ id: uuid(name), cwd, start: new Date(Date.now() - secondsAgo * 1000).toISOString() }).prompt(
    name,
  );

describe("running sessions", function () {
  this.timeout(30_000);
  const { open } = useServices();

  async function watching(sessions: ClaudeSession[], options = {}) {
    const home = scratch();
    for (const session of sessions) session.save(home);
    const service = await open(home, { background: true, watch: true, ...options });
    await service.refresh();
    return service;
  }

  function checkout() {
    const folder = scratch();
    put(path.join(folder, ".git/HEAD"), "ref: refs/heads/main\n");
    put(path.join(folder, ".git/config"), '[remote "origin"]\n\turl = https://example.com/demo/app.git\n');
    for (const name of ["a.ts", "b.ts", "c.ts"]) put(path.join(folder, name), "");
    return folder;
  }

  it("are those that wrote lately, and stop being so by themselves", async () => {
    const ending = begun("ending", "/app", 117);
    let changes = 0;
    const sessions = [ending, begun("old", "/app", 600), begun("ahead", "/app", -3600)];
    const service = await watching(sessions, { onChange: () => changes++ });
    const running = async () => idsOf((await service.listSessions()).filter(({ isRunning }) => isRunning));
    assert.deepEqual(await running(), [ending.id]);
    const before = changes;
    await until(() => changes > before);
    await until(async () => (await running()).length === 0);
  });

  it("share a file only in the same checkout, under whatever link it is opened", async () => {
    const [here, there, link] = [checkout(), checkout(), path.join(scratch(), "link")];
    fs.symlinkSync(here, link, "junction");
    const service = await watching(
      [
        begun("one", here, 20).edit("a.ts").edit("b.ts").read("c.ts"),
        begun("two", link).edit("a.ts").edit("c.ts", "a", "b", { error: REJECTION }),
        begun("elsewhere", there).edit("b.ts"),
        begun("ended", here, 600).edit("b.ts"),
        begun("moved on", here, 3600).edit("c.ts").wait(3_580_000).prompt("Next"),
      ],
      { workspace: [link] },
    );
    const files = await service.filesInUse([link]);
    assert.deepEqual(
      files.map((file) => [file.path, file.sessions.map(({ title }) => title)]),
      [
        [path.join(link, "a.ts"), ["two", "one"]],
        [path.join(link, "b.ts"), ["one"]],
      ],
    );
  });
});
