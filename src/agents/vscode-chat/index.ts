import type { Agent } from "../agent";

export const vscodeChat: Agent = { id: "vscode-chat", folders: () => [], formats: [] };
