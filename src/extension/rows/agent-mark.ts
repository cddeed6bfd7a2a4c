import { AGENT_LOOKS } from "../../model/agent-labels";

const RUNNING_DOT = `<circle cx="13" cy="3" r="2.6" fill="#2ecc54" stroke="#fff" stroke-width=".8"/>`;

/** A tile with the agent's two letters, as a data URL. */
export function agentMark(agent: string, isRunning = false): string {
  const { letters, color } = AGENT_LOOKS.get(agent)?.mark ?? { letters: "??", color: "#6b6b6b" };
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
    <rect y="1" width="16" height="14" rx="3" fill="${color}"/>
    <text x="2" y="11.3" textLength="12" lengthAdjust="spacingAndGlyphs" fill="#fff"
      font-family="system-ui, sans-serif" font-size="9" font-weight="700">${letters}</text>${isRunning ? RUNNING_DOT : ""}
  </svg>`;
  return `data:image/svg+xml;base64,${btoa(svg)}`;
}
