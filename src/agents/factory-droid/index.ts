import type { Agent } from "../agent";

export const factoryDroid: Agent = {
  id: "factory-droid",
  label: "Factory Droid",
  mark: { letters: "FD", color: "#7d5a44" },
  folders: () => [],
  formats: [],
};
