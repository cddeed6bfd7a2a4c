import assert from "node:assert/strict";
import { eventNodes } from "../../src/model/timeline/outline";
import { ClaudeSession, uuid } from "../support/claude";
import { longSession } from "../support/long-session";
import { useServices } from "../support/service";

const shape = (nodes) =>
  nodes.map(({ tone, group, divider, children }) => {
    const name = tone ?? group ?? divider;
    return children ? { [name]: shape(children) } : name;
  });

describe("a session's timeline", () => {
  const { serve, open } = useServices();

  async function timelineOf(session, ...others) {
    const { service, home } = await serve(session, ...others);
    const outline = await service.timelineOutline(session.id);
    const ids = eventNodes(outline.nodes).map(({ id }) => id);
    const events = (detail, some = ids) => service.timelineEvents(session.id, some, detail);
    return { service, home, outline, ids, events };
  }

  it("folds runs of reads, keeps a failed read in sight, and marks a long pause", async () => {
    const session = new ClaudeSession().prompt("Go").read("a").read("b").read("c");
    session.call("Read", { file_path: "/gone" }, { error: "No such file" }).read("d").edit("a");
    const { outline } = await timelineOf(session.wait(3_600_000).prompt("More"));
    const folded = { reads: ["read", "read", "read"] };
    assert.deepEqual(shape(outline.nodes), ["prompt", folded, "read", "read", "edit", "pause", "prompt"]);
    assert.deepEqual(outline.counts, { prompt: 2, edit: 1, error: 1 });
  });

  it("marks what a fork inherited", async () => {
    const parent = new ClaudeSession().prompt("First").reply("Done");
    const fork = parent.fork(uuid("fork")).prompt("Second", { parentUuid: uuid("the reply") });
    const { outline, events, service } = await timelineOf(fork, parent);
    assert.deepEqual(shape(outline.nodes), ["inherited", "prompt", "reply", "own", "prompt"]);
    for (const some of [await events("brief"), (await service.transcript(fork.id)).events]) {
      assert.deepEqual(
        some.map(({ inherited }) => inherited),
        [true, true, undefined],
      );
    }
  });

  it("gives a call's output only in full detail, cut, and all of it on request", async () => {
    const output = `${"line\n".repeat(100_000)}end`;
    const session = new ClaudeSession().call("Bash", { command: "yes line" }, { output });
    const { events, service, ids } = await timelineOf(session);
    const [[brief], [full]] = [await events("brief"), await events("full")];
    assert.deepEqual(
      [brief.target, brief.durationMs, brief.outcome, brief.output],
      ["yes line", 1000, "ok", undefined],
    );
    assert.equal(full.output.text.split("\n").length, 2000);
    assert.equal(full.output.text.length + full.output.omitted, output.length);
    assert.equal(await service.timelineText(session.id, ids[0], "output"), output);
  });

  it("names the file and the line of an edit and of a read", async () => {
    const structuredPatch = [{ oldStart: 10, oldLines: 2, newStart: 10, newLines: 2, lines: [" x", "-a", "+b"] }];
    const session = new ClaudeSession().edit("src/a.ts", "a", "b", { result: { structuredPatch } });
    const { events } = await timelineOf(session.read("src/b.ts", "    40→const b = 1;"));
    assert.deepEqual(
      (await events("brief")).map(({ target, file }) => [target, file.line]),
      [
        ["src/a.ts", 11],
        ["src/b.ts", 40],
      ],
    );
  });

  it("sums up a call of an unknown tool by its first text, and its failure without tags", async () => {
    const error = "<tool_use_error>No answer</tool_use_error>";
    const session = new ClaudeSession().call("Poll", { count: 2, questions: [{ text: "Which one?" }] }, { error });
    const [{ target, problem }] = await (await timelineOf(session)).events("brief");
    assert.deepEqual([target, problem], ["Which one?", "No answer"]);
  });

  it("filters by kind and by file, and finds any text in what passes", async () => {
    const session = longSession(200);
    const { service, events } = await timelineOf(session);
    const passing = async (filter) => shape((await service.timelineOutline(session.id, filter)).nodes);
    const path = `${session.cwd}/src/part-1.ts`;
    assert.deepEqual(await passing({ mark: "error" }), ["shell", "shell"]);
    assert.deepEqual(await passing({ path }), ["read", "read", "edit", "edit", "edit"]);
    assert.deepEqual(await passing({ path, mark: "edit" }), ["edit", "edit", "edit"]);

    const found = await events("brief", await service.timelineFind(session.id, "N 19 BROK"));
    assert.deepEqual(
      found.map(({ problem }) => problem),
      ["Turn 19 broke a test"],
    );
    assert.equal((await service.timelineFind(session.id, "a = 17;")).length, 3);
    assert.deepEqual(await service.timelineFind(session.id, "a = 17;", { mark: "prompt" }), []);
  });

  it("opens with only the stretch around an event, or at the start for an unknown one", async () => {
    const session = longSession(1000);
    const { service, ids } = await timelineOf(session);
    const { nodes, events } = await service.timelineOpening(session.id, ids[600]);
    assert.deepEqual(
      eventNodes(nodes).map(({ id }) => id),
      ids.slice(500, 700),
    );
    assert.deepEqual(
      events.map(({ id }) => id),
      ids.slice(575, 625),
    );
    assert.equal((await service.timelineOpening(session.id, "?")).events[0].id, ids[0]);
  });

  it("answers again only when the session has changed, with the same ids", async () => {
    const session = longSession(20);
    const { service, home, outline, ids } = await timelineOf(session);
    assert.equal(await service.timelineOutline(session.id, {}, outline.revision), undefined);
    session.reply("One more thing").save(home);
    await service.refresh();
    const grown = await service.timelineOutline(session.id, {}, outline.revision);
    assert.deepEqual(
      eventNodes(grown.nodes)
        .map(({ id }) => id)
        .slice(0, -1),
      ids,
    );
    const rebuilt = await (await open(home)).timelineOutline(session.id);
    assert.deepEqual(rebuilt.nodes, grown.nodes);
  });
});
