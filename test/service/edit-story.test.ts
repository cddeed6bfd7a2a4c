import assert from "node:assert/strict";
import path from "node:path";
import { inContext } from "../../src/model/why/excerpt";
import { ClaudeSession } from "../support/claude";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";

const LINES = Array.from({ length: 40 }, (_, i) => `    const numberOfItem${i} = ${i};`);
const TEXT = `${LINES.join("\n")}\n`;

describe("an edit's story", () => {
  const { open } = useServices();

  async function storyAfter(talk, fields = {}) {
    const home = scratch();
    const file = put(path.join(home, "app/a.js"), TEXT);
    talk(new ClaudeSession({ cwd: path.dirname(file) }))
      .write(file, TEXT)
      .reply("Done.")
      .save(home);
    const service = await open(home);
    const [range] = (await service.blame(file)).ranges;
    return service.editStory({ ...range, ...fields }, { lines: LINES }, inContext(LINES, 20));
  }

  it("has the agent's last words before it, and the change around the line", async () => {
    const story = await storyAfter((s) =>
      s.prompt("Count").reply("Let me look.").reply("I will number them.").read("b"),
    );
    const diff = LINES.slice(18, 24).map((line) => `+${line.trim()}`);
    assert.deepEqual(story, { ask: "Count", explanation: "I will number them.", diff, omitted: 34 });
  });

  it("takes no words from before the prompt", async () => {
    const story = await storyAfter((s) => s.prompt("Hello").reply("Hello to you.").prompt("Count"));
    assert.deepEqual([story.explanation, story.diff.length], [undefined, 6]);
  });

  it("is empty for an edit that is gone", async () => {
    assert.deepEqual(await storyAfter((s) => s.prompt("Count"), { eventId: "zz" }), { diff: [], omitted: 0 });
  });
});
