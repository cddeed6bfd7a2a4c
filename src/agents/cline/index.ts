import type { Agent } from "../agent";

export const cline: Agent = { id: "cline", folders: () => [], formats: [] };
