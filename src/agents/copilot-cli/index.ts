import type { Agent } from "../agent";

export const copilotCli: Agent = { id: "copilot-cli", folders: () => [], formats: [] };
