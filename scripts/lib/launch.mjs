import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { require } from "tsx/cjs/api";
import { ensureCodeServer, startCodeServer } from "./code-server.mjs";
import { openDesktop } from "./desktop.mjs";
import { hasDisplay } from "./environment.mjs";
import { createProfile, keptProfileFolder } from "./profile.mjs";
import { root } from "./root.mjs";
import { runNode } from "./run.mjs";
import { createScratch } from "./scratch.mjs";
import { packVsix } from "./vsix.mjs";

function demoWorkspace() {
  const demo = require("../../fixtures/demo/create-demo.ts", import.meta.url).createDemo();
  require("../../fixtures/demo/colleague.ts", import.meta.url).addColleague(demo);
  const { folder, env } = demo;
  return { folder, env, flags: ["--disable-workspace-trust"], example: "src/links.js" };
}

function prepareEditor({ example, profileFolder }) {
  const scratch = createScratch();
  if (profileFolder) console.log(`The editor's settings are kept in ${profileFolder}`);
  const file = example === "." ? "a file" : example;
  return {
    vsix: packVsix(join(scratch, "backstory.vsix")),
    profile: createProfile(profileFolder ?? scratch),
    hint: `Right-click ${file} and choose "Sessions That Touched This File".`,
  };
}

async function onDesktop(workspace) {
  if (!hasDisplay()) throw new Error("there is no display");
  const editor = prepareEditor(workspace);
  console.log(`Opening VS Code on ${workspace.folder}\n${editor.hint}`);
  await openDesktop({ ...workspace, ...editor });
}

async function inBrowser(workspace) {
  ensureCodeServer();
  const editor = prepareEditor(workspace);
  const password = randomBytes(12).toString("hex");
  const server = await startCodeServer({
    ...workspace,
    ...editor,
    password,
    flags: [...workspace.flags, "--ignore-last-opened", workspace.folder],
  });
  console.log(`\nOpen      ${server.url}\nPassword  ${password}\n\n${editor.hint} Ctrl+C stops the editor.`);
  const [status] = await server.exited;
  process.exitCode = status ?? 1;
}

function inTerminal({ folder, env, example }) {
  console.log("With no editor, here are the same answers from the command line.");
  for (const args of [["list", "--limit", "20"], ["by-file", example], ["stats"]]) {
    console.log(`\n$ backstory ${args.join(" ")}`);
    runNode([join(root, "dist/cli.js"), ...args], { cwd: folder, env, stdio: "inherit" });
  }
}

/** Shows Backstory on the folder, or else on the demo, in the best way that this machine allows. */
export async function launch(folder) {
  const workspace = folder
    ? { folder, env: process.env, flags: [], example: ".", profileFolder: keptProfileFolder() }
    : demoWorkspace();
  for (const [name, open] of Object.entries({ "desktop VS Code": onDesktop, "code-server": inBrowser })) {
    try {
      return await open(workspace);
    } catch (error) {
      console.log(`Cannot use ${name}: ${error.message}`);
    }
  }
  inTerminal(workspace);
}
