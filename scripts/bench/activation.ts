import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Editor, openEditor } from "../../test/support/editor";
import { until } from "../../test/support/until";
import { createScratch } from "../lib/scratch.mjs";
import { timeOnThread } from "./activation-profile";
import { realCorpus, type Row, type Suite } from "./measure";

const ROUNDS = 3;
const MOST_MS = 50;

/** VS Code's own figure: wall time from asking for the code to the return of `activate`, whoever runs meanwhile. */
async function reportedMs({ page }: Editor, extension: string) {
  const name = page.locator(".name").getByText(extension, { exact: true });
  const row = page.locator(".runtime-extensions-editor .monaco-list-row", { has: name });
  const text = await row.locator(".activation-time", { hasText: /\dms/ }).innerText();
  return Number(/([\d.]+)ms/.exec(text)?.[1]);
}

/** Loads the window anew, which starts another extension host, with the probe in it. */
async function measureStart(editor: Editor, profileFile: string) {
  const probe = `vscode-remote://${new URL(editor.url).host}${join(__dirname, "activation-probe")}`;
  const payload = JSON.stringify([["extensionDevelopmentPath", probe]]);
  rmSync(profileFile, { force: true });
  await editor.page.goto(`${editor.url}?${new URLSearchParams({ folder: editor.folder, payload })}`);
  await until(() => existsSync(profileFile), 60_000);
  const times = timeOnThread(JSON.parse(readFileSync(profileFile, "utf8")));
  assert.ok(times.load > 0 && times.activate > 0, "The profile missed the activation");
  await editor.runCommand("Developer: Show Running Extensions");
  const [reported, git] = [await reportedMs(editor, "Backstory"), await reportedMs(editor, "Git")];
  await editor.runCommand("View: Close All Editors");
  return { ...times, activation: times.load + times.activate, reported, git };
}

/** The installed VSIX in code-server, as the editor starts. The stall suite covers the reading that follows. */
export const activationSuite: Suite = async function* () {
  const { home, root } = realCorpus();
  const profileFile = join(createScratch(), "host.cpuprofile");
  const env = { BACKSTORY_ARCHIVE: "off", ACTIVATION_PROFILE: profileFile };
  const editor = await openEditor({ home, folder: root, env });
  const rounds: Awaited<ReturnType<typeof measureStart>>[] = [];
  try {
    while (rounds.length < ROUNDS) rounds.push(await measureStart(editor, profileFile));
  } finally {
    await editor.close();
  }
  const row = (work: string, figure: keyof (typeof rounds)[0], most?: number): Row => {
    const times = rounds.map((round) => Math.round(round[figure]));
    const best = Math.min(...times);
    const measured = `${best} ms (of ${times.join(", ")})`;
    return { work, measured, ...(most && { target: `under ${most} ms`, holds: best < most }) };
  };
  yield row("activation holds the extension host's thread", "activation", MOST_MS);
  yield row("of which reading and compiling the code", "load");
  yield row("all that follows on that thread in 3 s, with the start of the service", "later");
  yield row("the longest hold of all these", "longest", MOST_MS);
  yield row("activation as VS Code reports it, while other extensions start", "reported");
  yield row("the same for the built-in Git extension", "git");
};
