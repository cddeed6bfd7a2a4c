import path from "node:path";
import type { Agent } from "../agent";
import { rowlessTasks } from "../cline/rowless-tasks";
import { dataFolders, mayHoldSessions } from "../opencode/places";
import { roo } from "../roo";
import { taskFolders, taskFormatOf } from "../roo/task";
import { formats } from "./formats";

const EXTENSIONS = ["kilocode.kilo-code"];

/** Until spring 2026, Kilo Code was built on Roo Code. */
const task = taskFormatOf("kilo-task", EXTENSIONS);

export const kilo: Agent = {
  id: "kilo",
  label: "Kilo Code",
  mark: { letters: "KI", color: "#6b6f12" },
  folders: (machine) => [
    ...dataFolders(machine, "kilo", machine.env.KILO_DB),
    ...taskFolders(machine, EXTENSIONS),
    path.join(machine.home, ".kilocode", "cli", "global", "tasks"),
  ],
  enters: mayHoldSessions,
  otherFiles: roo.otherFiles,
  formats: [...formats, task],
  unreadStores: [rowlessTasks((machine) => kilo.folders(machine))],
  questionTools: ["question", "suggest", ...(roo.questionTools ?? [])],
  harmlessTools: roo.harmlessTools,
  resume: (id, format) => (format === task.name ? undefined : { command: "kilo", args: ["--session", id] }),
};
