import assert from "node:assert/strict";
import { partsOf } from "../../src/model/timeline/cut";
import { eventNodes } from "../../src/model/timeline/outline";
import { findableTexts } from "../../src/model/timeline/shown-event";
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
    const kept = partsOf(full.output);
    assert.equal(kept.join("\n").split("\n").length, 2000);
    assert.equal(kept.join("").length + full.output.omitted, output.length);
    assert.match(kept.at(-1), /end$/);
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
    assert.deepEqual(await passing({ marks: ["error"] }), ["shell", "shell"]);
    assert.deepEqual(await passing({ path }), ["read", "read", "edit", "edit", "edit"]);
    assert.deepEqual(await passing({ path, marks: ["edit"] }), ["edit", "edit", "edit"]);
    const both = await passing({ marks: ["edit", "error"] });
    assert.deepEqual([both.length, both.indexOf("shell")], [62, 30]);

    const [{ eventId }, ...others] = await service.timelineFind(session.id, "N 19 BROK");
    assert.deepEqual(others, []);
    const found = await events("brief", [eventId]);
    assert.deepEqual(
      found.map(({ problem }) => problem),
      ["Turn 19 broke a test"],
    );
    assert.equal((await service.timelineFind(session.id, "a = 17;")).length, 3);
    assert.deepEqual(await service.timelineFind(session.id, "a = 17;", { marks: ["prompt"] }), []);
  });

  it("counts each match, and shows it however far into a long text or diff it lies", async () => {
    const filler = "filler\n".repeat(3000);
    const session = new ClaudeSession()
      .reply(`${filler}a needle\n${filler}`)
      .call("Bash", { command: "ls" }, { output: `needle\n${filler}a \x1b[1mnee\x1b[0mdle\n${filler}needle` })
      .edit("a.ts", "old", `${filler}${"x".repeat(9000)} needle ${"x".repeat(9000)}\n${filler}`)
      .call("Bash", { command: "ls", description: "Look for the needle" })
      .call("Bash", { command: "grep needle" });
    const { service, ids } = await timelineOf(session);
    const counts = (await service.timelineFind(session.id, "Needle")).map(({ matches }) => matches);
    assert.deepEqual(counts, [1, 3, 1, 1, 1]);
    const shown = await service.timelineEvents(session.id, ids, "full", "Needle");
    assert.deepEqual(
      shown.map((event) => findableTexts(event).join("\n").split("needle").length - 1),
      counts,
    );
    assert.ok(shown.every((event) => JSON.stringify(event).length < 30_000));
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
