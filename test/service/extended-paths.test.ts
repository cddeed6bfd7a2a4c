import assert from "node:assert/strict";
import path from "node:path";
import { jsonLines, Rollout } from "../agents/codex/rollout";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";

function saveClaudeSession(home: string, cwd: string): void {
  const input = { file_path: `${cwd}\\a.ts`, old_string: "a", new_string: "b" };
  const records = [
    { type: "user", message: { content: "Go" } },
    { type: "assistant", message: { content: [{ type: "tool_use", id: "t", name: "Edit", input }] } },
    { type: "user", message: { content: [{ type: "tool_result", tool_use_id: "t", content: "Done" }] } },
  ].map((record, at) => ({ ...record, uuid: `u${at}`, sessionId: "abc", cwd, timestamp: "2026-10-01T09:00:00Z" }));
  put(path.join(home, ".claude/projects/app/abc.jsonl"), jsonLines(records));
}

describe("a Windows path with the prefix for long paths", () => {
  const { open } = useServices();

  for (const [plain, extended] of [
    ["C:\\src\\app", "\\\\?\\C:\\src\\app"],
    ["\\\\host\\share\\app", "\\\\?\\UNC\\host\\share\\app"],
  ]) {
    it(`is ${plain}, in any agent's transcript and in a question`, async () => {
      const home = scratch();
      new Rollout(0, { cwd: plain }).turn(plain).prompt("One").edit("a", "a.ts").save(home);
      new Rollout(1, { cwd: extended }).turn(extended).prompt("Two").edit("a", "a.ts").save(home);
      saveClaudeSession(home, extended);
      const service = await open(home);
      for (const folder of [plain, extended]) {
        const folders = (await service.listSessions({ cwd: folder })).map(({ cwd }) => cwd);
        assert.deepEqual(folders, [plain, plain, plain]);
        for (const substring of [false, true])
          assert.equal((await service.sessionsByFile(`${folder}\\a.ts`, { substring })).length, 3);
      }
    });
  }
});
