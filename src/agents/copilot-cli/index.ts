import path from "node:path";
import type { Agent } from "../agent";
import { plainRead } from "../calls/whole-file";
import { eventLogFormat } from "./event-log";
import { historyFormat } from "./history";
import { storedSessions } from "./session-store";

export const copilotCli: Agent = {
  id: "copilot-cli",
  label: "Copilot CLI",
  mark: { letters: "CP", color: "#7a55c2" },
  gitAiName: "github-copilot-cli",
  trailer: { pattern: /Copilot-Session: ?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})/, mayBeSessionId: true },
  folders({ home, env }) {
    // Some early builds followed the XDG variables.
    const parents = [home, env.XDG_STATE_HOME, env.XDG_CONFIG_HOME];
    return [env.COPILOT_HOME, ...parents.map((parent) => parent && path.join(parent, ".copilot"))].flatMap(
      (root) => root || [],
    );
  },
  enters: (relative) => /^(?:session-state(?:\/[^/]+)?|history-session-state)$/i.test(relative),
  otherFiles: /\/session-store\.db$/,
  formats: [eventLogFormat, historyFormat],
  unreadStores: [
    {
      why: "it lists sessions that have no events.jsonl",
      sessions: (machine) => copilotCli.folders(machine).flatMap(storedSessions),
    },
  ],
  questionTools: ["ask_user", "exit_plan_mode"],
  harmlessTools: ["report_intent", "update_todo", "sql", "web_fetch", "web_search"],
  // Older versions of `view` numbered the lines and lost the last newline, so their output is not the file.
  wholeFileIn: (call, output) =>
    call.name === "view" && !/^ *1\. /.test(output) ? plainRead(call, output) : undefined,
  resume: (id) => ({ command: "copilot", args: [`--resume=${id}`] }),
  nameForResuming: (name) => name,
};
