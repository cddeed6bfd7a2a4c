import assert from "node:assert/strict";
import { transcriptFormat } from "../../../src/agents/claude-code/transcript";
import { extractFileAccesses } from "../../../src/model/accesses";
import { ClaudeSession } from "../../support/claude";
import { parsed } from "../../support/claude-work";
import { readGrowing } from "../../support/reading";
import { scratch } from "../../support/scratch";

const pathsOf = async (session) => extractFileAccesses(await parsed(session)).map(({ path }) => path);

describe("a Claude Code shell command", () => {
  it("begins where the one before it ended", async () => {
    const commands = ["cd lib && cat a", "cat b"];
    const session = new ClaudeSession({ cwd: "/p" });
    session.assistant(commands.map((command) => ({ type: "tool_use", id: command, name: "Bash", input: { command } })));
    for (const id of commands) session.prompt([{ type: "tool_result", tool_use_id: id }], { cwd: "/p/lib" });
    assert.deepEqual(await pathsOf(session), ["/p/lib/a", "/p/lib/b"]);
  });

  it("has no accesses if it was left running, or is PowerShell", async () => {
    const session = new ClaudeSession().call("Bash", { command: "rm a", run_in_background: true });
    session.call("Bash", { command: "rm a" }, { result: { backgroundTaskId: "1" } });
    assert.deepEqual(await pathsOf(session.call("PowerShell", { command: "rm a" })), []);
  });

  it("has its recorded diff in place of what the text implies", async () => {
    const hunks = [{ oldStart: 2, newStart: 2, lines: ["-x", "+y"] }];
    const result = { bashEditDiff: { files: [{ filePath: "/p/a", hunks }], changedFiles: ["/p/a", "/p/b"] } };
    const session = new ClaudeSession({ cwd: "/p" }).call("Bash", { command: "sed -i s/x/y/ a; make" }, { result });
    assert.deepEqual((await parsed(session)).events.find((event) => event.kind === "tool").files, [
      { path: "/p/a", operation: "write", outcome: "ok", change: { kind: "update", hunks } },
      { path: "/p/b", operation: "write", outcome: "ok", change: { kind: "update", hunks: [] } },
    ]);
  });

  it("is judged by its result when that comes in a later step", () => {
    const session = new ClaudeSession().call("Bash", { command: "rm a; make" }, { error: "Exit code 2" });
    const bytes = Buffer.from(session.text);
    const sizes = [bytes.indexOf("\n") + 1, bytes.length];
    const [call] = readGrowing(transcriptFormat, session.fileIn(scratch()), bytes, sizes).events;
    assert.deepEqual(
      call.files.map(({ outcome }) => outcome),
      ["ok"],
    );
  });
});
