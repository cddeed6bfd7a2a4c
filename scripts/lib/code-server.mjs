import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { installFromCondaForge } from "./conda.mjs";
import { run } from "./run.mjs";

/** Installs code-server from conda-forge unless it is cached. Throws the reason if it cannot. */
export function ensureCodeServer(version = process.env.BACKSTORY_CODE_SERVER_VERSION ?? "4.114.0") {
  const prefix = join(homedir(), ".cache", "backstory-dev", `code-server-${version}`);
  // Not bin/code-server: that wrapper runs whichever Node is on PATH and splits arguments at spaces.
  const node = join(prefix, "bin/node");
  const entry = join(prefix, "share/code-server/out/node/entry.js");
  if (existsSync(node) && existsSync(entry)) return { node, entry };
  installFromCondaForge("code-server", version, prefix);
  return { node, entry };
}

/**
 * Serves an editor on loopback with its settings and extensions in `profile`.
 * `env` is its whole environment and reaches the extension. With no `password` it asks for none.
 */
export async function startCodeServer({ profile, env, vsix, password, flags = [] }) {
  const { node, entry } = ensureCodeServer();
  mkdirSync(profile.folder, { recursive: true });
  const config = join(profile.folder, "code-server.yaml");
  writeFileSync(config, JSON.stringify(password ? { auth: "password", password } : { auth: "none" }), { mode: 0o600 });
  const base = [entry, "--config", config, ...profile.args];
  // code-server lets these variables overrule its configuration.
  const overrides = { PASSWORD: undefined, HASHED_PASSWORD: undefined, PORT: undefined, CODE_SERVER_HOST: undefined };
  const options = { env: { ...env, ...overrides, VSCODE_IPC_HOOK_CLI: undefined, EXTENSIONS_GALLERY: "{}" } };
  if (vsix)
    run(node, [...base, "--install-extension", vsix, "--force"], { ...options, stdio: ["ignore", "ignore", 2] });

  const quiet = ["telemetry", "proxy", "update-check", "getting-started-override"].map((name) => `--disable-${name}`);
  const server = spawn(node, [...base, "--bind-addr", "127.0.0.1:0", ...quiet, ...flags], {
    ...options,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = once(server, "exit");
  const killGroup = () => {
    if (server.exitCode === null && server.signalCode === null) process.kill(-server.pid, "SIGKILL");
  };
  process.once("exit", killGroup);

  const url = await new Promise((resolve, reject) => {
    let log = "";
    const listen = (chunk) => {
      log = (log + chunk).slice(-4000);
      const address = /HTTP server listening on (\S+)\s/.exec(log)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on("data", listen);
    server.stderr.on("data", listen);
    exited.then(() => reject(new Error(`code-server stopped before it was ready:\n${log}`)), reject);
  });

  return {
    url,
    exited,
    async stop() {
      process.off("exit", killGroup);
      killGroup();
      await exited;
    },
  };
}
