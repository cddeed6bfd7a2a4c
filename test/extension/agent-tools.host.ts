import assert from "node:assert/strict";
import * as vscode from "vscode";

async function invoke(name: string, input: object) {
  const { content } = await vscode.lm.invokeTool(`backstory_${name}`, { input, toolInvocationToken: undefined });
  return (content[0] as vscode.LanguageModelTextPart).value;
}

describe("the chat's tools", () => {
  it("lead from a file to a session's digest", async () => {
    const [, id] = /Session "(.+?)" · "Count visits per link"/.exec(
      await invoke("sessions_by_file", { path: "src/links.js" }),
    );
    assert.match(await invoke("read_session", { id }), /"src\/links.js" \+6 −1/);
    assert.match(await invoke("blame_lines", { path: "src/links.js" }), /Count visits per link/);
    assert.match(await invoke("search_sessions", { query: "visits" }), /Count visits per link/);
  });

  it("reject a bad argument by name", async () => {
    await assert.rejects(invoke("blame_lines", { path: "src/none.js" }), /none\.js does not exist/);
  });
});

describe("Copy as Context", () => {
  it("copies the selected lines' authors, and a session's digest", async () => {
    const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, "src/links.js");
    const editor = await vscode.window.showTextDocument(uri);
    const { line } = editor.document.positionAt(editor.document.getText().indexOf("link.visits += 1"));
    editor.selection = new vscode.Selection(line, 0, line + 1, 0);
    await vscode.commands.executeCommand("backstory.copyLinesAsContext");
    const copied = await vscode.env.clipboard.readText();
    assert.match(copied, /^# Who wrote "src\/links.js"/);
    assert.match(copied, new RegExp(`## Lines ${line + 1}\n.*Count visits per link`));

    const sessionId = /Session "(.+?)"/.exec(copied)[1];
    await vscode.commands.executeCommand("backstory.copySessionAsContext", { sessionId });
    // The copy's quotations may be longer.
    const headings = (text: string) => text.match(/^[#-].*/gm);
    assert.deepEqual(
      headings(await vscode.env.clipboard.readText()),
      headings(await invoke("read_session", { id: sessionId })),
    );
  });
});
