import assert from "node:assert/strict";
import { patchText } from "../../src/report/terminal/patch";
import { fateOf } from "../../src/report/wording";
import { ClaudeSession } from "../support/claude";
import { useServices } from "../support/service";

const SAVED = "Saved working directory and index state WIP on main";
const edited = () => new ClaudeSession().prompt("Count").read("a.ts", "1\tone\n2\ttwo\n3\t").edit("a.ts", "one", "1");
const run = (session: ClaudeSession, command: string, output = "") => session.call("Bash", { command }, { output });

describe("a session's net changes", () => {
  const { serve } = useServices();

  async function fatesIn(session: ClaudeSession): Promise<string> {
    const files = await (await serve(session)).service.filesWithChanges(session.id);
    return files.flatMap(({ label, net }) => (net ? `${label} ${fateOf(net) || "changed"}` : [])).join("; ");
  }

  for (const [command, expected, output] of [
    ["git checkout -- a.ts", "a.ts undone"],
    ["git checkout .", "a.ts undone"],
    ["git restore a.ts", "a.ts undone"],
    ["git reset --hard", "a.ts undone"],
    ["git checkout -- b.ts", "a.ts changed"],
    ["git checkout topic", "a.ts changed", "Switched to branch 'topic'"],
    ["git -C /home/dev/other reset --hard", "a.ts changed"],
    ["git restore --staged a.ts", "a.ts changed"],
    ["git add a.ts && git restore a.ts", "a.ts changed"],
    ["git add a.ts && git checkout HEAD -- a.ts", "a.ts undone"],
    ["git commit -am Count && git reset --hard", "a.ts changed"],
    ["git commit -am Count && git reset --hard origin/main", "a.ts maybe undone"],
    ["git checkout -- '*.ts'", "a.ts maybe undone"],
    ["git stash", "a.ts stashed", SAVED],
    ["git stash && npm test && git stash pop", "a.ts changed", SAVED],
    ["git stash && git stash drop", "a.ts undone", SAVED],
    ["rm a.ts", "a.ts deleted"],
    ["git rm -f a.ts", "a.ts deleted"],
    ["git rm -f a.ts && git checkout .", "a.ts deleted"],
    ["rm a.ts && git checkout a.ts", "a.ts undone"],
    ["mv a.ts b.ts", "b.ts moved from a.ts"],
    ["git mv a.ts b.ts", "b.ts moved from a.ts"],
    ["git mv a.ts b.ts && git reset --hard", "a.ts undone; b.ts undone"],
    ["mv a.ts b.ts && git checkout a.ts", "a.ts undone; b.ts changed"],
  ] as const) {
    it(`after ${command}`, async () => assert.equal(await fatesIn(run(edited(), command, output)), expected));
  }

  it("keep edits that a failed command did not throw away", async () => {
    const session = edited().call(
      "Bash",
      { command: "git checkout -- a.ts" },
      { error: "Exit code 1\nerror: pathspec" },
    );
    assert.match(await fatesIn(session), /^a.ts (changed|maybe undone)$/);
  });

  it("keep a new file, which git leaves alone", async () => {
    const session = run(edited().write("b.ts", "b\n"), "git reset --hard");
    assert.equal(await fatesIn(session), "a.ts undone; b.ts new");
  });

  it("are unsure of older edits, which the user may have committed", async () => {
    assert.equal(await fatesIn(run(edited().prompt("Go on"), "git reset --hard")), "a.ts maybe undone");
  });

  it("are sure of the last edits to a file that the command names", async () => {
    const session = run(edited().prompt("Why?").prompt("Roll it back"), "git checkout -- a.ts");
    assert.equal(await fatesIn(session), "a.ts undone");
  });

  it("keep what was committed by a script whose push failed", async () => {
    const command = "git add a.ts && git commit -m Count && git push";
    const session = edited().call("Bash", { command }, { error: "Exit code 1\n[main 1a2b3c4] Count\n ! [rejected]" });
    assert.equal(await fatesIn(run(session, "git checkout -- .")), "a.ts changed");
  });

  it("believe a later sight of the file over the command", async () => {
    const session = run(edited(), "git checkout a.ts").read("a.ts", "1\tone\n2\ttwo\n3\t");
    assert.equal(await fatesIn(session), "a.ts undone");
    const line = "the first of all numbers";
    const kept = run(edited().edit("a.ts", "1", line), "git checkout a.ts").read("a.ts", `1\t${line}\n2\ttwo\n3\t`);
    assert.equal(await fatesIn(kept), "a.ts changed");
  });

  it("show only the edits made after the undoing, and say so", async () => {
    const session = run(edited(), "git checkout -- a.ts").edit("a.ts", "two", "2");
    const { service } = await serve(session);
    const files = await service.changes(session.id);
    assert.deepEqual(files[0]?.parts[0]?.texts, { before: "one\ntwo\n", after: "one\n2\n" });
    assert.match(patchText(files), /^# a.ts: Some of the session's edits were undone \(git checkout\)/);

    const [history] = await service.fileHistory("/home/dev/app/a.ts");
    const [alone] = await service.changes(session.id, { eventId: history?.writes[0]?.eventId });
    assert.equal(alone?.parts[0]?.texts?.after, "1\ntwo\n");
  });

  it("leave out of the diff a file that was created and deleted, and mark it among the files", async () => {
    const session = run(new ClaudeSession().prompt("Try").write("try.ts", "a\n"), "rm try.ts");
    assert.deepEqual(await (await serve(session)).service.changes(session.id), []);
    assert.equal(await fatesIn(session), "try.ts deleted");
  });

  it("list once, and with no lines, a file that was written whole and deleted", async () => {
    const session = run(run(new ClaudeSession().prompt("Try"), "cat > try.ts <<'EOF'\na\nEOF"), "rm try.ts");
    const files = await (await serve(session)).service.changes(session.id);
    assert.deepEqual(
      files.map(({ label, status, parts }) => [label, status, parts]),
      [["try.ts", "deleted", []]],
    );
  });
});
