import assert from "node:assert/strict";
import { describeMcpEdit } from "../../src/agents/calls/mcp-edits";
import { describeCall as claude } from "../../src/agents/claude-code/calls";
import { describeCall as cline } from "../../src/agents/cline/calls";
import { describeCall as codex } from "../../src/agents/codex/calls";
import { describeCall as copilot } from "../../src/agents/copilot-cli/calls";
import { describeCall as cursor } from "../../src/agents/cursor/calls";
import { describeCall as vscode } from "../../src/agents/vscode-chat/tools";

describe("an editing tool of an MCP server", () => {
  const input = { path: "a", content: "x" };
  const written = [{ path: "/p/a", operation: "write", change: { kind: "overwrite", after: "x" } }];

  it("is a write under each agent's name for it", () => {
    for (const { toolKind, files } of [
      claude("mcp__filesystem__write_file", input, "/p"),
      codex("files__write_file", input, "/p"),
      copilot("filesystem-write_file", input, "/p"),
      vscode("mcp_filesystem_write_file", input, "/p"),
      cursor("CallMcpTool", { server: "files", toolName: "write_file", arguments: input }, "/p"),
      cline("use_mcp_tool", { toolName: "write_file", arguments: JSON.stringify(input) }, "/p"),
    ]) {
      assert.deepEqual([toolKind, files], ["edit", written]);
    }
  });

  it("gives what it replaces", () => {
    const replacements = [{ oldText: "x", newText: "y", all: false }];
    for (const [name, fields] of Object.entries({
      edit_file: { path: "a", edits: [{ oldText: "x", newText: "y" }] },
      edit_block: { file_path: "a", old_string: "x", new_string: "y" },
      replace_content: { relative_path: "a", needle: "x", repl: "y", mode: "literal" },
      replace_text_in_file: { pathInProject: "a", oldText: "x", newText: "y", replaceAll: false },
    })) {
      assert.deepEqual(describeMcpEdit(`mcp__s__${name}`, fields, "/p").files[0].change, {
        kind: "update",
        replacements,
      });
    }
  });

  it("only reads in a dry run", () => {
    const { files } = describeMcpEdit("mcp__s__edit_file", { path: "a", edits: [], dryRun: true }, "/p");
    assert.deepEqual(files, [{ path: "/p/a", operation: "read" }]);
  });

  it("is not a tool of the same name that writes elsewhere, nor one of a longer name", () => {
    assert.equal(describeMcpEdit("mcp__ssh__write_file", { ...input, host: "h" }, "/p"), undefined);
    assert.equal(describeMcpEdit("mcp__s__rewrite_file", input, "/p"), undefined);
  });
});
