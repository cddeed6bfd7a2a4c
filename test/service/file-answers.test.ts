import assert from "node:assert/strict";
import { extractFileAccesses } from "../../src/model/accesses";
import { ClaudeSession, REJECTION } from "../support/claude";
import { doWork, parsed } from "../support/claude-work";
import { seeded } from "../support/random";
import { idsOf, useServices } from "../support/service";

const CART = "/home/dev/app/src/cart.ts";
const on = (day: number, id: string) => new ClaudeSession({ id, start: `2026-10-0${day}T09:00:00.000Z` });

describe("questions about files", () => {
  const { serve } = useServices();
  const sessions = [
    on(1, "old").prompt("Build the cart").write(CART, "a\nb\n").wait(9e8).read(CART),
    on(2, "new").prompt("Tidy").edit(CART).prompt("Add tax").edit(CART, "a", "x\ny\nz").prompt("Thanks"),
    on(3, "tried").prompt("Try").edit(CART, "a", "b", { error: REJECTION }).edit(CART, "a", "b", { error: "No" }),
    on(4, "reader").prompt("Explain the cart").read(CART).prompt("Again").read(CART),
    on(5, "missed").call("Read", { file_path: CART }, { error: "No such file" }),
    on(6, "neighbour").edit("src-old/cart.tsx"),
  ];

  it("gives the same accesses as the transcript alone", async () => {
    const session = doWork(on(1, "a"), seeded(1), 40);
    const expected = extractFileAccesses(await parsed(session));
    assert.ok(expected.length > 10);
    assert.deepEqual(await (await serve(session)).service.extractFiles("a"), expected);
  });

  it("finds sessions by a file, a folder or a part of a path, latest access first", async () => {
    const { service } = await serve(...sessions);
    const found = async (path: string, options = {}) => idsOf(await service.sessionsByFile(path, options)).join();
    assert.equal(await found(CART), "old,missed,reader,tried,new");
    assert.equal(await found("/home/dev/app/src/"), "old,missed,reader,tried,new");
    assert.equal(await found(CART, { written: true }), "new,old");
    assert.equal(await found("CART.TS", { written: true }), "neighbour,new,old");
    assert.equal(await found("/src-old", { substring: true }), "neighbour");
    assert.equal(await found(CART, { filter: { since: "2026-10-04", limit: 2 } }), "old,missed");
    for (const path of ["/src-old", CART.toUpperCase(), "c_rt", "%"]) assert.equal(await found(path), "");
  });

  it("matches a Windows path in any spelling, and gives it as recorded", async () => {
    const spellings = ["C:\\Work\\App\\A.ts", "c:/work/app/a.ts"];
    const session = new ClaudeSession({ id: "win", cwd: "C:\\Work\\App" }).edit(spellings[0]).read(spellings[1]);
    const { service } = await serve(session);
    for (const path of ["c:/WORK/app/a.TS", "C:\\work\\", "app\\a.ts", "APP/A"]) {
      const found = await service.sessionsByFile(path);
      assert.deepEqual(
        found.map(({ accesses }) => accesses.map((access) => access.path)),
        [spellings],
      );
    }
    const [file, ...others] = await service.sessionFiles("win");
    assert.deepEqual([file.label, file.edits, file.reads, others], ["A.ts", 1, 1, []]);
  });

  it("puts a file's editors first, then those that tried, then its readers, each with its reason", async () => {
    const history = await (await serve(...sessions)).service.fileHistory(CART);
    assert.deepEqual(
      history.map(({ session, added, removed, reason }) => [session.id, added, removed, reason?.prompt]),
      [
        ["new", 4, 2, "Add tax"],
        ["old", 2, 0, "Build the cart"],
        ["tried", 0, 0, "Try"],
        ["reader", 0, 0, "Explain the cart"],
      ],
    );
    const [latest, old, tried] = history;
    assert.deepEqual(
      latest.writes.map(({ reason }) => reason?.prompt),
      ["Tidy", "Add tax"],
    );
    assert.equal(old.timestamp, "2026-10-01T09:00:01.000Z");
    assert.deepEqual([tried.edits, tried.failedEdits, tried.rejectedEdits], [0, 1, 1]);
  });

  it("counts no lines for an edit whose result is missing", async () => {
    const { service } = await serve(on(1, "a").edit(CART, "a", "b", { answered: false }));
    const [{ edits, unconfirmedEdits, added, reason }] = await service.fileHistory(CART);
    assert.deepEqual([edits, unconfirmedEdits, added, reason], [0, 1, 0, undefined]);
  });

  it("says what a mere yes approved, also when it comes after the proposal was indexed", async () => {
    const session = on(1, "a").prompt("Why is it off?").reply("1. Round each line\n2. Round the total\nWhich?");
    const { home, service } = await serve(session);
    await service.refresh();
    session.prompt("2 please").prompt("<system-reminder>Note</system-reminder>").edit(CART).save(home);
    await service.refresh();
    const [{ reason }] = await service.fileHistory(CART);
    assert.deepEqual(reason, {
      eventId: reason.eventId,
      prompt: "2 please",
      approves: "2. Round the total",
    });
  });

  it("takes a fork's reason from the history that it copied", async () => {
    const parent = on(1, "parent").prompt("Build the cart").read("a.ts");
    const history = await (await serve(parent, parent.fork("child").edit(CART))).service.fileHistory(CART);
    assert.deepEqual([idsOf(history), history[0].reason.prompt], [["child"], "Build the cart"]);
  });
});
