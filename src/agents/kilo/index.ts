import type { Agent } from "../agent";

export const kilo: Agent = {
  id: "kilo",
  label: "Kilo Code",
  mark: { letters: "KI", color: "#6b6f12" },
  folders: () => [],
  formats: [],
};
