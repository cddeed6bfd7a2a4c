import assert from "node:assert/strict";
import fc from "fast-check";
import { transcriptFormat } from "../../src/agents/claude-code/transcript";
import { unindexed } from "../../src/agents/claude-code/unindexed";
import { readStep } from "../../src/agents/reading/read-source";
import { indexedEvent } from "../../src/model/indexed";
import { pack, unpack } from "../../src/service/indexing/packed-result";
import { runJob } from "../../src/service/indexing/read-job";
import { ClaudeSession } from "../support/claude";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";

const HUNK = { oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ["-a", "+b"] };

function bulky(text: string) {
  const content = "→ a line\n".repeat(300) + text;
  const message = { type: "user", uuid: "inner", message: { content: text } };
  return new ClaudeSession()
    .call("Bash", { command: "ls" }, { output: text, result: { stdout: content, stderr: "" } })
    .call(
      "Read",
      {},
      { output: text, result: { type: "text", file: { filePath: "/a", content, numLines: 1 }, a: "", b: "" } },
    )
    .edit("a.ts", "a", "b", { result: { originalFile: content, structuredPatch: [HUNK] } })
    .record({ type: "progress", data: { message, normalizedMessages: [{ content }], type: "agent_progress" } })
    .call("Write", { file_path: "/b" }, { result: { content: "new", originalFile: content, structuredPatch: [] } });
}

describe("the index's shortcuts", () => {
  const { open } = useServices();

  it("passes over repeated text, but not over an original that has no diff", () => {
    const lines = bulky("x")
      .text.split("\n")
      .filter((line) => line.length > 2048);
    assert.deepEqual(
      lines.map((line) => unindexed(Buffer.from(line)) !== undefined),
      [true, true, true, true, false],
    );
  });

  it("indexes the same for it, also where a line is cut short", () => {
    const path = `${scratch()}/one.jsonl`;
    const read = (cut?) => {
      const { stats, recorded } = readStep(transcriptFormat, { path }, undefined, Infinity, cut);
      return [stats, recorded.map(({ event, spans }) => indexedEvent(event, spans))];
    };
    const texts = fc.string({ unit: fc.constantFrom('"', ",", "\\", "é", '","', "a") });
    const property = fc.property(texts, fc.nat(9), fc.nat(900), (text, torn, lost) => {
      const lines = bulky(text).text.split(/(?<=\n)/);
      put(path, lines.map((line, i) => (i === torn ? line.slice(0, -1 - lost) : line)).join(""));
      assert.deepEqual(read(unindexed), read());
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it("hands each event's words to the writing thread", () => {
    const path = new ClaudeSession().prompt("déjà vu").reply("").reply("да").save(scratch());
    const result = runJob({ store: scratch(), file: { path, size: 1, stamp: "", modifiedMs: 0 } } as never);
    const words = unpack(pack(result)).update.events.map((event) => Buffer.from(event.words).toString());
    assert.deepEqual(words.filter(Boolean), ["déjà vu", "да"]);
  });

  it("gives forks that grow the history that a new index gives them", async () => {
    const [home, first] = [scratch(), new ClaudeSession({ id: "b" }).prompt("Shared").reply("Yes")];
    const second = first.fork("a");
    const service = await open(home);
    for (const grow of [
      () => first,
      () => second.wait(9000).prompt("Late"),
      () => first.prompt("Early"),
      () => second.reply("More"),
      () => first.wait(60_000).read("a.ts"),
    ]) {
      grow();
      for (const session of [first, second]) session.save(home);
      await service.refresh();
      assert.deepEqual(await service.listSessions(), await (await open(home)).listSessions());
    }
  });
});
