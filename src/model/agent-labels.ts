/** Each agent's id, and its name as people know it. */
export const AGENT_LABELS: Record<string, string> = {
  "claude-code": "Claude Code",
  "copilot-cli": "Copilot CLI",
  codex: "Codex",
  "vscode-chat": "VS Code Chat",
  "gemini-cli": "Gemini CLI",
  cursor: "Cursor",
  opencode: "OpenCode",
  cline: "Cline",
};

export const agentLabel = (agent: string): string => AGENT_LABELS[agent] ?? agent;
