import assert from "node:assert/strict";
import { describeCall } from "../../../src/agents/codex/calls";
import { resultOf } from "../../../src/agents/codex/output";
import { parseTranscript } from "../../../src/service/parse-transcript";
import { stored } from "../../support/reading";
import { scratch } from "../../support/scratch";
import { COMPLETED } from "./examples";
import { CWD, patchOf, Rollout } from "./rollout";

const begun = () => new Rollout(0, { history_mode: "paginated" }).turn().prompt("Work");
const patching = (file: string) => `await tools.apply_patch(${JSON.stringify(patchOf(file))});`;

async function callsOf(rollout: Rollout) {
  const { events } = await parseTranscript(rollout.save(scratch()));
  return stored(events.filter(({ kind }) => kind === "tool"));
}

describe("Codex's calls", () => {
  it("gives the script of a POSIX shell, and none of another", () => {
    const scripts = (name, input, cwd = CWD) => describeCall(name, input, cwd).scripts;
    assert.deepEqual(scripts("shell", { command: ["zsh", "-lc", "ls"], workdir: "web" }), [
      { text: "ls", cwd: `${CWD}/web` },
    ]);
    assert.deepEqual(scripts("shell", { command: ["cat", "it's > here"] }), [
      { text: `cat 'it'\\''s > here'`, cwd: CWD },
    ]);
    assert.equal(scripts("shell", { command: ["powershell.exe", "-Command", "cat a"] }), undefined);
    assert.equal(scripts("exec_command", { cmd: "cat a" }, "C:\\app"), undefined);
    assert.equal(scripts("exec_command", { cmd: "cat a", shell: "bash.exe" }, "C:\\app")?.length, 1);
  });

  it("takes from a script only the calls that are spelled out and certain", () => {
    const script = `// tools.exec_command({ cmd: "rm comment" })
      const cmd = \`cat a\`;
      await Promise.all([tools.exec_command({ cmd }), tools.exec_command({ cmd: 'cat b', workdir: "/tmp" })]);
      if (broken) await tools.exec_command({ cmd: "rm maybe" });
      await tools.exec_command({ cmd: "rm " + name });
      await tools.exec_command({ cmd: "rm somewhere", workdir: pick() });`;
    assert.deepEqual(describeCall("exec", script, CWD).scripts, [
      { text: "cat a", cwd: CWD },
      { text: "cat b", cwd: "/tmp" },
    ]);
    assert.equal(describeCall("exec", "not ( javascript", CWD).toolKind, "other");
  });

  it("reads the outcome and time from each layout of output", () => {
    const printed = (exit_code) => [{ text: COMPLETED }, { text: JSON.stringify({ wall_time_seconds: 0, exit_code }) }];
    for (const [output, outcome, durationMs] of [
      ['{"output":"","metadata":{"exit_code":2,"duration_seconds":1.5}}', "failed", 1500],
      ["Exit code: 0\nWall time: 0.1 seconds\nOutput:\nExit code: 1\nrejected by user", "ok", 100],
      ["Chunk ID: a\nWall time: 2 seconds\nProcess exited with code -1\nOutput:\n", "failed", 2000],
      ["Wall time: 1 seconds\nProcess running with session ID 3\nOutput:\n", "unknown", 1000],
      [printed(0), "ok", 200],
      [printed(128), "failed", 200],
      ["apply_patch verification failed: no such lines", "failed"],
      ["patch rejected by user", "rejected"],
      ["Wall time: 3 seconds\naborted by user", "unknown"],
      ["Plan updated", "ok"],
    ]) {
      const result = resultOf(output);
      assert.deepEqual([result.outcome, result.durationMs], [outcome, durationMs], JSON.stringify(output));
    }
  });

  it("puts what a patch did in the place of what it proposed", async () => {
    const rollout = begun().call("a", "apply_patch", patchOf("a.ts"));
    const changes = {
      "/a": { type: "add", content: "one\r\n" },
      "/b": { type: "delete", content: "two\n" },
      "/c": { type: "update", unified_diff: "@@ -3 +3 @@\n-x\n+y\n", move_path: "/d" },
    };
    const [call, ...others] = await callsOf(
      rollout
        .event("patch_apply_end", { call_id: rollout.callId("a"), success: true, changes })
        .output("a", "Success."),
    );
    assert.deepEqual([call.outcome, others], ["ok", []]);
    assert.deepEqual(
      call.files.map(({ path, change }) => [path, change]),
      [
        ["/a", { kind: "create", after: "one\r\n" }],
        ["/b", { kind: "delete", before: "two\n" }],
        ["/c", { kind: "delete" }],
        ["/d", { kind: "move", from: "/c", hunks: [{ oldStart: 3, newStart: 3, lines: ["-x", "+y"] }] }],
      ],
    );
  });

  it("keeps every section of a patch for one file, although only the last is recorded", async () => {
    const section = (word: string) => `*** Update File: /a\n@@\n-${word}\n+${word}!\n`;
    const rollout = begun().call("a", "apply_patch", `*** Begin Patch\n${section("x")}${section("y")}*** End Patch`);
    const changes = { "/a": { type: "update", unified_diff: "@@ -3 +3 @@\n-y\n+y!\n" } };
    const [{ files }] = await callsOf(
      rollout
        .event("patch_apply_end", { call_id: rollout.callId("a"), success: true, changes })
        .output("a", "Success."),
    );
    assert.deepEqual(
      files.map(({ change }) => change.hunks),
      [[{ lines: ["-x", "+x!"] }, { oldStart: 3, newStart: 3, lines: ["-y", "+y!"] }]],
    );
  });

  it("keeps the proposal of a declined patch", async () => {
    const rollout = begun().call("a", "apply_patch", patchOf("a.ts"));
    const [call] = await callsOf(
      rollout.item("FileChange", { id: rollout.callId("a"), status: "declined" }).output("a", "No"),
    );
    assert.deepEqual([call.outcome, call.files[0].change.hunks], ["rejected", [{ lines: ["-old", "+new"] }]]);
  });

  it("gives an item to the script that spells it out, when several run at once", async () => {
    const rollout = begun()
      .call("a", "exec", "await tools.exec_command({ cmd: 'ls' })")
      .call("b", "exec", "await tools.exec_command({ cmd: 'false' })");
    const calls = await callsOf(
      rollout.ran("exec-1", "false", 1).ran("exec-2", "ls").output("a", COMPLETED).output("b", COMPLETED),
    );
    assert.deepEqual(
      calls.map(({ outcome, scripts }) => [outcome, scripts]),
      [
        ["ok", [{ text: "ls", cwd: CWD }]],
        ["failed", [{ text: "false", cwd: CWD }]],
      ],
    );
  });

  it("tells the patch that a script applied from the one that made it fail", async () => {
    const rollout = begun()
      .call("a", "exec", patching("a.ts") + patching("b.ts"))
      .changed("exec-1", "a.ts");
    const [call] = await callsOf(
      rollout.output("a", "Script failed\nWall time 0.0 seconds\nOutput:\n", "Script error:\nno"),
    );
    const touches = call.files.map(({ path, outcome = call.outcome, change }) => [
      path,
      outcome,
      change.hunks[0].newStart,
    ]);
    assert.deepEqual(touches, [
      [`${CWD}/a.ts`, "ok", 4],
      [`${CWD}/b.ts`, "failed", undefined],
    ]);
  });

  it("takes the items of a script or a command that goes on after its call has returned", async () => {
    const rollout = begun()
      .call("a", "exec", "for (const p of all) await tools.apply_patch(p)")
      .output("a", "Script running with cell ID 1\nWall time 10.0 seconds\nOutput:\n")
      .call("b", "exec_command", { cmd: "make" })
      .output("b", "Wall time: 1 seconds\nProcess running with session ID 3\nOutput:\n");
    const [script, command, ...others] = await callsOf(
      rollout.changed("exec-1", "a.ts").ran(rollout.callId("b"), "make", 2),
    );
    assert.deepEqual([script.toolKind, script.files[0].outcome, command.outcome, others], ["edit", "ok", "failed", []]);
  });

  it("counts a patch whose call is lost, but not one whose end comes late", async () => {
    const rollout = begun().edit("a", "a.ts");
    const calls = await callsOf(rollout.changed(rollout.callId("a"), "a.ts").changed("lost", "b.ts"));
    assert.deepEqual(
      calls.map(({ target, output }) => [target, output]),
      [
        [`${CWD}/a.ts`, "Success."],
        [`${CWD}/b.ts`, undefined],
      ],
    );
  });
});
