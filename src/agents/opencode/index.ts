import type { Agent } from "../agent";

export const opencode: Agent = { id: "opencode", folders: () => [], formats: [] };
