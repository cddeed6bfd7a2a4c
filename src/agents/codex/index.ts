import type { Agent } from "../agent";

export const codex: Agent = { id: "codex", folders: () => [], formats: [] };
