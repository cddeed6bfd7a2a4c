/** Letters tell the agents apart, and colour helps. White reads on each colour, so one mark serves every theme. */
const MARKS: Record<string, [letters: string, color: string]> = {
  "claude-code": ["CC", "#a8552f"],
  "copilot-cli": ["CP", "#7a55c2"],
  codex: ["CX", "#1c7a63"],
  "vscode-chat": ["VS", "#226db4"],
  "gemini-cli": ["GE", "#b0437f"],
  cursor: ["CU", "#5c6b7a"],
  opencode: ["OC", "#846a0c"],
  cline: ["CL", "#497a24"],
};

const RUNNING_DOT = `<circle cx="13" cy="3" r="2.6" fill="#2ecc54" stroke="#fff" stroke-width=".8"/>`;

/** A tile with the agent's two letters, as a data URL. */
export function agentMark(agent: string, isRunning = false): string {
  const [letters, color] = MARKS[agent] ?? ["??", "#6b6b6b"];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
    <rect y="1" width="16" height="14" rx="3" fill="${color}"/>
    <text x="2" y="11.3" textLength="12" lengthAdjust="spacingAndGlyphs" fill="#fff"
      font-family="system-ui, sans-serif" font-size="9" font-weight="700">${letters}</text>${isRunning ? RUNNING_DOT : ""}
  </svg>`;
  return `data:image/svg+xml;base64,${btoa(svg)}`;
}
