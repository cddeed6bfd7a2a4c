import type { Agent } from "../agent";

export const geminiCli: Agent = { id: "gemini-cli", folders: () => [], formats: [] };
