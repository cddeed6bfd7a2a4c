import { hoursAgo, session } from "../examples";

/** Each range is [start, end, session id, other fields]. */
export function blameOf(...given) {
  const ranges = given.map(([start, end, sessionId = "s1", fields = {}]) => ({
    ...{ start, end, sessionId, agent: "claude-code", timestamp: hoursAgo(3), prompt: "Round once" },
    ...{ eventId: `e${start}`, recordedPath: "/shop/cart.ts", ...fields },
  }));
  const ids = [...new Set(ranges.map(({ sessionId }) => sessionId))];
  return { path: "/shop/cart.ts", ranges, sessions: ids.map((id) => session({ id, title: `Title ${id}` })) };
}

export const spans = ({ ranges }) => ranges.map(({ start, end }) => [start, end]);

const position = ([line, character]) => ({ line, character });
export const change = (start, end, text = "") => ({ range: { start: position(start), end: position(end) }, text });
