// A task is read from its rows. Where a crash or a partial copy left only its conversation, it must not be silent.
import path from "node:path";
import type { Machine, UnreadStore } from "../agent";
import { namesIn, pathsIn } from "../reading/unread";
import { isTaskFile } from "./task-rows";

const CONVERSATION = "api_conversation_history.json";

export const rowlessTasks = (folders: (machine: Machine) => string[]): UnreadStore => ({
  why: "a task whose ui_messages.json is missing",
  sessions: (machine) =>
    folders(machine)
      .filter((folder) => path.basename(folder) === "tasks")
      .flatMap(pathsIn)
      .flatMap((task) => {
        const names = namesIn(task);
        const isRowless = names.includes(CONVERSATION) && !names.some(isTaskFile);
        return isRowless ? [{ id: path.basename(task), path: path.join(task, CONVERSATION) }] : [];
      }),
});
