import path from "node:path";
import type { Agent } from "../agent";
import { transcriptFormat } from "./transcript";
import { wholeFileIn } from "./whole-file";

/** A longer one is cut, and gets a hash whose rule is not known. */
const LONGEST_PROJECT_NAME = 200;

export const claudeCode: Agent = {
  id: "claude-code",
  label: "Claude Code",
  mark: { letters: "CC", color: "#a8552f" },
  gitAiName: "claude",
  trailer: { pattern: /(?:Claude-Session: ?)?https:\/\/claude\.ai\/code\/(session_\w{1,64})/ },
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
  cancelledOutput: /^(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled: parallel tool call)/,
  dropsCarriageReturns: true,
  wholeFileIn,
  resume: (id) => ({ command: "claude", args: ["--resume", id] }),
  nameForResuming(name, cwd) {
    const project = cwd.normalize().replace(/[^A-Za-z0-9]/g, "-");
    return name.includes("/") && project.length <= LONGEST_PROJECT_NAME
      ? project + name.slice(name.indexOf("/"))
      : undefined;
  },
};
