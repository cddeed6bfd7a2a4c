import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from "@vscode/test-electron";
import { homedir } from "node:os";
import { join } from "node:path";
import which from "which";

export const desktopCache = join(homedir(), ".cache", "backstory-dev", "vscode");

/** The `code` command of the installed VS Code, else of a downloaded one. */
export async function desktopCommand() {
  const installed = await which("code", { nothrow: true });
  return installed ?? resolveCliPathFromVSCodeExecutablePath(await downloadAndUnzipVSCode({ cachePath: desktopCache }));
}
