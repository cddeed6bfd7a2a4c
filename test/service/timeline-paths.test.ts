import assert from "node:assert/strict";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";

describe("a path in a timeline's prose", () => {
  const { serve } = useServices();

  it("means the session's only file that ends so", async () => {
    const cwd = scratch();
    const session = new ClaudeSession({ cwd }).prompt("Keep state");
    for (const name of ["cmd/session/state.go", "cmd/other/state.go"]) {
      put(join(cwd, name), "x\n");
      session.write(name, "x\n");
    }
    const { service } = await serve(session);
    const found = async (path) => (await service.locateFile(session.id, path)).localPath;
    assert.equal(await found("session/state.go"), join(cwd, "cmd/session/state.go"));
    assert.equal(await found("state.go"), undefined);
  });
});
