// An Agent Trace record, version 0.1.0: https://github.com/cursor/agent-trace
import type { BlameRange } from "../model/blame";
import { groupBy } from "../model/collections";

const LONGEST_MODEL_ID = 250;
const PROVIDERS = { anthropic: /^claude/i, openai: /^(?:gpt|codex|o\d)/i, google: /^gemini/i, xai: /^grok/i };

/** "provider/model", if the provider can be told. */
function modelId(model = ""): string | undefined {
  const provider = Object.entries(PROVIDERS).find(([, names]) => names.test(model))?.[0];
  const id = model.includes("/") ? model : provider && `${provider}/${model}`;
  return id && id.length <= LONGEST_MODEL_ID ? id : undefined;
}

function conversationOf(ranges: [BlameRange, ...BlameRange[]]) {
  const [{ agent, sessionId, model }] = ranges;
  return {
    url: `urn:backstory:${agent}:${new URLSearchParams({ session: sessionId }).toString()}`,
    contributor: { type: "ai", model_id: modelId(model) },
    ranges: ranges.map(({ start, end }) => ({ start_line: start, end_line: end })),
  };
}

/** `revision` is given only if the line numbers hold for that commit. */
export const agentTrace = (files: { path: string; ranges: BlameRange[] }[], version: string, revision?: string) => ({
  version: "0.1.0",
  id: crypto.randomUUID(),
  timestamp: new Date().toISOString(),
  vcs: revision === undefined ? undefined : { type: "git", revision },
  tool: { name: "backstory", version },
  files: files.map(({ path, ranges }) => ({
    path,
    conversations: [...groupBy(ranges, (one) => `${one.sessionId} ${one.model ?? ""}`).values()].map(conversationOf),
  })),
});
