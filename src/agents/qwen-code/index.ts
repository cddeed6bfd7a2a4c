import type { Agent } from "../agent";

export const qwenCode: Agent = {
  id: "qwen-code",
  label: "Qwen Code",
  mark: { letters: "QW", color: "#4f55c9" },
  folders: () => [],
  formats: [],
};
