import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import manifest from "../../package.json";
import type { RemoteService } from "../../src/service/process/rpc";

const folder = vscode.workspace.workspaceFolders[0].uri.fsPath;

/** A one-prompt session that started in `cwd`. */
function writeSession(into: string, id: string, cwd: string) {
  const message = { role: "user", content: `Prompt of ${id}` };
  const record = { type: "user", sessionId: id, uuid: `${id}-1`, cwd, timestamp: new Date().toISOString(), message };
  mkdirSync(into, { recursive: true });
  writeFileSync(join(into, `${id}.jsonl`), `${JSON.stringify(record)}\n`);
}

async function withFolders(folders: string[], target: vscode.ConfigurationTarget, check: () => Promise<void>) {
  const set = (value?: string[]) =>
    vscode.workspace.getConfiguration().update("backstory.transcriptFolders", value, target);
  await set(folders);
  try {
    await check();
  } finally {
    await set(undefined);
  }
}

describe("the extension", () => {
  let service: RemoteService;
  const inWorkspace = async (id: string) =>
    (await service.listSessions({ workspace: [folder] })).some((s) => s.id === id);

  before(async () => {
    service = await vscode.extensions.getExtension(`${manifest.publisher}.${manifest.name}`).activate();
  });

  it("gives other extensions a SessionService whose first answer is complete", async () => {
    const [found, ...others] = await service.sessionsByFile(join(folder, "src/slug.js"), { written: true });
    assert.deepEqual([found.session.title, others], ["Fix slug collisions", []]);
    assert.equal((await service.getSessionMetadata(found.session.id)).repository, "demo/shortlink");
    assert.ok((await service.extractFiles(found.session.id)).some(({ path }) => path.endsWith("links.js")));
    assert.equal(await service.getSessionMetadata("nothing"), undefined);
  });

  it("keeps answering after another extension closes the service", async () => {
    await service.close();
    assert.notEqual((await service.listSessions()).length, 0);
  });

  it("sees a transcript that was written since the last question", async () => {
    const projects = join(homedir(), ".claude/projects");
    const project = join(projects, readdirSync(projects)[0]);
    writeSession(project, "fresh", folder);
    try {
      assert.ok(await inWorkspace("fresh"));
    } finally {
      rmSync(join(project, "fresh.jsonl"));
    }
  });

  it("registers the commands of the manifest, and no others", async () => {
    // Those with a second dot are the editor's own, for each view.
    const registered = (await vscode.commands.getCommands()).filter((id) => /^backstory\.\w+$/.test(id));
    assert.deepEqual(registered.sort(), manifest.contributes.commands.map(({ command }) => command).sort());
  });

  it("reads the user's transcript folders, whose sessions stay with their own projects", async () => {
    writeSession(join(homedir(), "kept"), "users", "/another/project");
    await withFolders(["~/kept"], vscode.ConfigurationTarget.Global, async () => {
      assert.equal((await service.getSessionMetadata("users"))?.title, "Prompt of users");
      assert.equal(await inWorkspace("users"), false);
    });
    assert.equal(await service.getSessionMetadata("users"), undefined);
  });

  it("counts the sessions in a workspace's transcript folders as the workspace's", async () => {
    writeSession(join(folder, "../team"), "teams", "/another/project");
    await withFolders(["../team"], vscode.ConfigurationTarget.Workspace, async () => {
      assert.ok(await inWorkspace("teams"));
    });
  });

  it("opens a session's file", async () => {
    const localPath = join(folder, "src/slug.js");
    await vscode.commands.executeCommand("workbench.action.closeAllEditors");
    await vscode.commands.executeCommand("backstory.openFile", { label: "src/slug.js", localPath });
    while (vscode.window.visibleTextEditors.length === 0) await sleep(20);
    assert.deepEqual(
      vscode.window.tabGroups.activeTabGroup.tabs.map(({ label }) => label),
      ["slug.js"],
    );
    assert.equal(vscode.window.visibleTextEditors[0].document.getText(), readFileSync(localPath, "utf8"));
  });
});
