import envPaths from "env-paths";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "remote.autoForwardPorts": false,
  "extensions.ignoreRecommendations": true,
};

/** The profile for the user's own folders. It lasts as their store does, which its settings govern. */
export const keptProfileFolder = () => envPaths("backstory-dev", { suffix: "" }).data;

/** The editor profile in `folder`, and the arguments that make VS Code or code-server use it. A new one gets `settings`. */
export function createProfile(folder, settings = {}) {
  const data = join(folder, "data");
  mkdirSync(join(data, "User"), { recursive: true });
  const file = join(data, "User/settings.json");
  if (!existsSync(file)) writeFileSync(file, JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2));
  return { folder, args: ["--user-data-dir", data, "--extensions-dir", join(folder, "extensions")] };
}
