import assert from "node:assert/strict";
import { readerNamed } from "../../src/agents/agents";
import { ClaudeSession } from "../support/claude";
import { scratch } from "../support/scratch";
import { useServices } from "../support/service";
import { writeExamples } from "../agents/gemini-cli/examples";

describe("a new version of one format", () => {
  const { open } = useServices();
  const { format } = readerNamed("claude-code");
  const { version, record } = format as typeof format & { record: unknown };
  afterEach(() => Object.assign(format, { version, record }));

  it("has that format's files read again from their start, once, and no others", async () => {
    const home = scratch();
    const store = scratch();
    writeExamples(home);
    new ClaudeSession({ id: "s" }).prompt("Before").save(home);
    const refreshed = async () => {
      const service = await open(home, { archive: false, store });
      const { filesRead } = await service.refresh();
      return [filesRead, (await service.getSessionMetadata("s")).title];
    };
    assert.ok(Number((await refreshed())[0]) > 1);

    const mended = (line, ...rest) =>
      (record as (...all) => void)(JSON.parse(JSON.stringify(line).replace("Before", "After")), ...rest);
    Object.assign(format, { version: version + 1, record: mended });
    assert.deepEqual(await refreshed(), [1, "After"]);
    assert.deepEqual(await refreshed(), [0, "After"]);

    // An older release on the same store leaves the better reading alone.
    Object.assign(format, { version, record });
    assert.deepEqual(await refreshed(), [0, "After"]);
  });
});
