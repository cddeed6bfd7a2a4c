import type { Agent } from "../agent";

export const antigravity: Agent = {
  id: "antigravity",
  label: "Antigravity",
  mark: { letters: "AG", color: "#943fa8" },
  folders: () => [],
  formats: [],
};
