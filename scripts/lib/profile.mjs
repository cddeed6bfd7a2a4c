import { mkdirSync, writeFileSync } from "node:fs";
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

/** A clean editor profile in `folder`, and the arguments that make VS Code or code-server use it. */
export function createProfile(folder, settings = {}) {
  const data = join(folder, "data");
  mkdirSync(join(data, "User"), { recursive: true });
  writeFileSync(join(data, "User/settings.json"), JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2));
  return { folder, args: ["--user-data-dir", data, "--extensions-dir", join(folder, "extensions")] };
}
