import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { parseTranscript } from "../../src/service/parse-transcript";
import { ClaudeSession } from "../support/claude";
import { scratch } from "../support/scratch";
import { idsOf, useServices } from "../support/service";

describe("the branches of a session", () => {
  const { serve, open } = useServices();
  const switched = () =>
    new ClaudeSession({ id: "switched", branch: "fix/rounding" })
      .prompt("Round once")
      .edit("cart.ts")
      .checkout("main")
      .prompt("Thanks");

  it("are all that it worked on, and each finds it", async () => {
    const { service, home } = await serve(switched(), new ClaudeSession({ id: "stayed" }).prompt("Tax"));
    assert.deepEqual(idsOf(await service.listSessions({ branch: "fix/rounding" })), ["switched"]);
    assert.deepEqual(idsOf(await service.listSessions({ branch: "main" })), ["switched", "stayed"]);
    const parsed = await parseTranscript(switched().fileIn(home));
    for (const { branch, branches } of [await service.requireSession("switched"), parsed.session]) {
      assert.deepEqual({ branch, branches }, { branch: "main", branches: ["fix/rounding", "main"] });
    }
    assert.equal((await service.requireSession("stayed")).branches, undefined);
    assert.equal((await service.sessionGroups({}, ["branches"])).length, 2);
  });

  it("leave out those of inherited history", async () => {
    const { service } = await serve(switched(), switched().fork("fork").wait(60_000).prompt("Another way"));
    assert.deepEqual(idsOf(await service.listSessions({ branch: "fix/rounding" })), ["switched"]);
  });

  it("leave no trace once it is forgotten", async () => {
    const home = scratch();
    const store = path.join(scratch(), "store");
    switched().save(home);
    const service = await open(home, { store });
    await service.forget(["switched"]);
    const indexes = fs.readdirSync(store).filter((name) => name.startsWith("index-v"));
    assert.ok(indexes.length > 0);
    for (const name of indexes) assert.ok(!fs.readFileSync(path.join(store, name)).includes("fix/rounding"), name);
  });
});
