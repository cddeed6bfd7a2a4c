import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from "@vscode/test-electron";
import spawn from "cross-spawn";
import { once } from "node:events";
import { homedir } from "node:os";
import { join } from "node:path";
import which from "which";

/** Keeps VS Code from asking for a keychain, which a scratch home lacks. Electron's sandbox refuses to run as root. */
export const DESKTOP_FLAGS = ["--use-inmemory-secretstorage", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];

/** The path of a cached copy of VS Code, which is downloaded on first use. */
export function downloadDesktop() {
  return downloadAndUnzipVSCode({
    version: process.env.BACKSTORY_VSCODE_VERSION,
    cachePath: join(homedir(), ".cache", "backstory-dev", "vscode"),
  });
}

/** Opens the installed VS Code, else a downloaded one, in the given profile. Resolves when its window closes. */
export async function openDesktop({ folder, env, flags, profile, vsix }) {
  const command =
    (await which("code", { nothrow: true })) ?? resolveCliPathFromVSCodeExecutablePath(await downloadDesktop());
  for (const args of [
    ["--install-extension", vsix, "--force"],
    [...flags, "--new-window", "--wait", folder],
  ]) {
    const child = spawn(command, [...profile.args, ...DESKTOP_FLAGS, ...args], { env, stdio: "inherit" });
    const [status] = await once(child, "exit");
    if (status !== 0) throw new Error(`${command} ended with status ${status}`);
  }
}
