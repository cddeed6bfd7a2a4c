import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { createDemo } from "../../fixtures/demo/create-demo";
import manifest from "../../package.json";
import { put, scratch } from "../support/scratch";
import { standIn } from "../support/stand-in";
import { until } from "../support/until";
import { activateWithStandIn, type StandInOptions } from "../support/vscode-stand-in";

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe("the extension, in a stand-in for the editor", () => {
  let demo: ReturnType<typeof createDemo>;
  let editor: ReturnType<typeof activateWithStandIn>;

  function activate(options: Partial<StandInOptions> = {}) {
    const env = { ...demo.env, BACKSTORY_HOME: scratch() };
    const settings = { "backstory.archive": false, ...options.settings };
    editor = activateWithStandIn({ folder: demo.folder, env, ...options, settings });
  }
  const sessionCount = async () => (await editor.service.listSessions()).length;

  before(() => (demo = createDemo()));
  afterEach(() => editor.close());

  const refuse = () => assert.fail("Not supported in this editor");
  for (const [fork, lm] of Object.entries({
    lacks: undefined,
    "has an empty": {},
    refuses: { registerTool: refuse },
  })) {
    it(`works in a fork that ${fork} vscode.lm`, async () => {
      activate({ lm });
      assert.equal(await sessionCount(), Object.keys(demo.ids).length);
      assert.equal(editor.commands.size, manifest.contributes.commands.length);
      assert.notEqual((await editor.rowsOf("sessions")).length, 0);
      assert.deepEqual([...editor.log.error, ...editor.notifications], []);
    });
  }

  it("names a bad setting once, and still heeds the others", async () => {
    activate({ settings: { "backstory.prices": "cheap", "backstory.transcriptFolders": [demo.folder] } });
    const { folders } = await editor.service.doctor();
    assert.ok(folders.some(({ path }) => path === demo.folder));

    editor.changeSetting("backstory.blame.hover", "sometimes");
    assert.deepEqual(
      editor.notifications.map((text) => /backstory\.[\w.]+/.exec(text)[0]),
      ["backstory.prices", "backstory.blame.hover"],
    );
  });

  it("keeps a project excluded while its setting is bad", async () => {
    activate({ settings: { "backstory.excludedProjects": [demo.folder] } });
    await until(async () => (await editor.service.excludeProjects({})).length === 1);
    editor.changeSetting("backstory.excludedProjects", [{ path: demo.folder }, "/another"]);
    await until(async () => (await editor.service.excludeProjects({})).length === 2);
    editor.changeSetting("backstory.excludedProjects", []);
    await until(async () => (await editor.service.excludeProjects({})).length === 0);
  });

  describe("with git.path", function () {
    const bin = scratch();
    const gitPath = path.join(bin, "git");
    const blame = () => editor.service.blame(path.join(demo.folder, "src/slug.js"));

    before(function () {
      // There the stand-in is a batch file, which only a shell can start.
      if (process.platform === "win32") this.skip();
    });

    it("runs that git from the moment that it is set, and logs what it could not tell", async () => {
      const lastStart = standIn(bin, "git", 128);
      activate();
      await blame();
      editor.changeSetting("git.path", [path.join(bin, "missing"), gitPath]);
      await blame();
      assert.ok(lastStart().args.includes(fs.realpathSync(demo.folder)));
      await until(() => editor.log.warn.some((text) => /\bgit\b/i.test(text)));
    });

    it("ends a git process when its question is cancelled", async () => {
      const pidFile = path.join(bin, "pid");
      fs.chmodSync(put(gitPath, `#!/bin/sh\necho $$ > "${pidFile}"\nexec sleep 30\n`), 0o755);
      activate({ settings: { "git.path": gitPath } });
      await editor.service.refresh();
      const controller = new AbortController();
      const asked = editor.service.withSignal(controller.signal).revisions(demo.folder);
      await until(() => fs.existsSync(pidFile) && fs.readFileSync(pidFile, "utf8").endsWith("\n"));
      const pid = Number(fs.readFileSync(pidFile, "utf8"));
      const rejected = assert.rejects(asked, { name: "AbortError" });
      controller.abort();
      await until(() => !isRunning(pid));
      await rejected;
      assert.deepEqual(editor.log.error, []);
    });

    it("runs no git in an untrusted workspace", async () => {
      const lastStart = standIn(bin, "git", 128);
      activate({ isTrusted: false, settings: { "git.path": gitPath } });
      assert.notEqual((await blame()).ranges.length, 0);
      assert.equal(lastStart(), undefined);
    });
  });
});
