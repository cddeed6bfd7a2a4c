import { type Editor, openEditor } from "../../test/support/editor";
import { realCorpus, type Suite } from "./measure";

const ROUNDS = 3;
const MOST_MS = 50;

/** What VS Code itself measured: loading the extension's code, and its call of `activate`. */
async function activationMs({ page }: Editor, extension: string) {
  const name = page.locator(".name").getByText(extension, { exact: true });
  const row = page.locator(".runtime-extensions-editor .monaco-list-row", { has: name });
  const text = await row.locator(".activation-time", { hasText: /\dms/ }).innerText();
  return Number(/([\d.]+)ms/.exec(text)?.[1]);
}

/** The installed VSIX in code-server. Each round has a new extension host; the stall suite covers what follows. */
export const activationSuite: Suite = async function* () {
  const { home, root } = realCorpus();
  const editor = await openEditor({ home, folder: root, env: { BACKSTORY_ARCHIVE: "off" } });
  try {
    const own: number[] = [];
    const git: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      if (round > 0) await editor.page.reload();
      await editor.page.locator(".activitybar").getByRole("tab", { name: "Backstory" }).waitFor();
      await editor.runCommand("Developer: Show Running Extensions");
      own.push(await activationMs(editor, "Backstory"));
      git.push(await activationMs(editor, "Git"));
    }
    const best = Math.min(...own);
    yield {
      work: "activation on the extension host's thread",
      measured: `${best} ms (of ${own.join(", ")}); the built-in Git extension takes ${Math.min(...git)} ms`,
      target: `under ${MOST_MS} ms`,
      holds: best < MOST_MS,
    };
  } finally {
    await editor.close();
  }
};
