import type { Agent } from "../agent";

export const pi: Agent = {
  id: "pi",
  label: "Pi",
  mark: { letters: "PI", color: "#b3363c" },
  folders: () => [],
  formats: [],
};
