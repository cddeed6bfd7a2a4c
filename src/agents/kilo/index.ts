import type { Agent } from "../agent";
import { dataFolders, mayHoldSessions } from "../opencode/places";
import { formats } from "./formats";

export const kilo: Agent = {
  id: "kilo",
  label: "Kilo Code",
  mark: { letters: "KI", color: "#6b6f12" },
  folders: (machine) => dataFolders(machine, "kilo", machine.env.KILO_DB),
  enters: mayHoldSessions,
  formats,
  questionTools: ["question", "suggest"],
  resume: (id) => ({ command: "kilo", args: ["--session", id] }),
};
