import path from "node:path";
import type { Agent } from "../agent";
import { historyFormat } from "./history";
import { eventLogFormat } from "./event-log";

export const copilotCli: Agent = {
  id: "copilot-cli",
  folders({ home, env }) {
    // Some early builds followed the XDG variables.
    const parents = [home, env.XDG_STATE_HOME, env.XDG_CONFIG_HOME];
    return [env.COPILOT_HOME, ...parents.map((parent) => parent && path.join(parent, ".copilot"))].flatMap(
      (root) => root || [],
    );
  },
  enters: (relative) => /^(?:session-state(?:\/[^/]+)?|history-session-state)$/i.test(relative),
  formats: [eventLogFormat, historyFormat],
  resume: (id) => ({ command: "copilot", args: [`--resume=${id}`] }),
};
