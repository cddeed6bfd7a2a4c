import type { Agent } from "../agent";

export const roo: Agent = {
  id: "roo",
  label: "Roo Code",
  mark: { letters: "RO", color: "#0f7585" },
  folders: () => [],
  formats: [],
};
