import type { Agent } from "../agent";

export const cursor: Agent = { id: "cursor", folders: () => [], formats: [] };
