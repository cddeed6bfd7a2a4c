// What the archive costs a question that is not about everything.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { mock } from "node:test";
import { ClaudeSession } from "../support/claude";
import { scratch } from "../support/scratch";
import { useServices } from "../support/service";

const OTHERS = 20;
const NEAR_DELETION = new Date(Date.now() - 25 * 86_400_000);

describe("among many sessions", () => {
  const { open } = useServices();
  afterEach(() => mock.restoreAll());

  function history() {
    const home = scratch();
    const store = path.join(scratch(), "store");
    for (let i = 0; i < OTHERS; i++) {
      const file = new ClaudeSession({ id: `other-${i}`, cwd: "/work/blog" }).prompt("Old work").save(home);
      fs.utimesSync(file, NEAR_DELETION, NEAR_DELETION);
    }
    const own = new ClaudeSession({ id: "own", cwd: "/work/shop" }).prompt("New work");
    own.save(home);
    return { home, store, own, command: () => open(home, { store, refreshOnce: true }) };
  }

  /** The names in the archive's folder that are looked at from now on; "" if that folder itself is listed. */
  function noteLooks(store: string) {
    const archive = path.join(store, "archive");
    const spies = (["statSync", "existsSync", "readdirSync", "readFileSync"] as const).map((name) =>
      mock.method(fs, name),
    );
    const paths = () => spies.flatMap((spy) => spy.mock.calls.map((call) => String(call.arguments[0])));
    const nameIn = (file: string) => path.relative(archive, file).split(path.sep)[0];
    return () => [
      ...new Set(
        paths()
          .filter((file) => file.startsWith(archive))
          .map(nameIn),
      ),
    ];
  }

  it("an appended line and the warning of sessions at risk open only that session's copy", async () => {
    const { home, store, own, command } = history();
    await (await command()).refresh();
    own.prompt("More").save(home);
    const looks = noteLooks(store);
    const service = await command();
    assert.equal((await service.requireSession("own")).promptCount, 2);
    assert.equal((await service.archiveState()).atRisk, 0);
    assert.match(looks().join(), /^[0-9a-f]{32}$/);
  });

  it("sessions at risk are counted without a second look at the disk, until they are copied", async () => {
    const { store, command } = history();
    assert.equal((await (await command()).archiveState()).atRisk, OTHERS);
    const looks = noteLooks(store);
    const service = await command();
    assert.equal((await service.archiveState()).atRisk, OTHERS);
    assert.deepEqual(looks(), []);
    await service.refresh();
    assert.equal((await service.archiveState()).atRisk, 0);
  });

  it("a new index takes no archived session to be at risk", async () => {
    const { home, store, command } = history();
    await (await command()).refresh();
    const copied = path.join(scratch(), "store");
    fs.cpSync(path.join(store, "archive"), path.join(copied, "archive"), { recursive: true });
    assert.equal((await (await open(home, { store: copied })).archiveState()).atRisk, 0);
  });
});
