import path from "node:path";
import type { Agent } from "../agent";
import { transcriptFormat } from "./transcript";
import { wholeFileIn } from "./whole-file";

export const claudeCode: Agent = {
  id: "claude-code",
  folders({ home, env }) {
    const roots = [env.CLAUDE_CONFIG_DIR, path.join(home, ".claude"), path.join(home, ".config", "claude")];
    return roots.flatMap((root) => (root ? path.join(root, "projects") : []));
  },
  enters: (relative) => !/\/(?:tool-results|memory)$/.test(relative),
  promptLogs: (folder) => [path.join(folder, "..", "history.jsonl")],
  otherFiles: /\/(?:agent-[^/]+\.meta|sessions-index|custom-title|tool-results\/[^/]+)\.json$/,
  formats: [transcriptFormat],
  deletesAfterDays: 30,
  questionTools: ["AskUserQuestion", "ExitPlanMode", "EnterPlanMode"],
  harmlessTools: ["TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "ToolSearch", "WebFetch", "WebSearch"],
  dropsCarriageReturns: true,
  wholeFileIn,
  resume: (id) => ({ command: "claude", args: ["--resume", id] }),
};
