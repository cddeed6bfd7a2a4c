import path from "node:path";
import { uuid } from "../../support/claude";
import { put } from "../../support/scratch";

export const CWD = "/home/dev/app";
export const START = Date.parse("2026-10-01T09:00:00Z");

/** A log of Copilot's events, one second apart. */
export class EventLog {
  readonly id: string;
  records = [];

  constructor(
    name = "copilot",
    start: object = { context: { cwd: CWD, gitRoot: CWD, repository: "acme/app", branch: "main" } },
  ) {
    this.id = uuid(name);
    this.event("session.start", { sessionId: this.id, ...start });
  }

  event(type: string, data = {}, more = {}) {
    const at = this.records.length;
    const timestamp = new Date(START + at * 1000).toISOString();
    this.records.push({ type, data, id: uuid(`${this.id}/${at}`), timestamp, ...more });
    return this;
  }

  prompt(content: string) {
    return this.event("user.message", { content, transformedContent: `<current_datetime/>${content}` });
  }

  /** Asks for a call and starts it. */
  begin(name: string, input, toolCallId: string, more = {}) {
    this.event("assistant.message", { content: "", toolRequests: [{ toolCallId, name, arguments: input }] }, more);
    return this.event("tool.execution_start", { toolCallId, toolName: name, arguments: input }, more);
  }

  call(name: string, input, result = {}, more = {}) {
    const toolCallId = uuid(`${this.id}/call/${this.records.length}`);
    this.begin(name, input, toolCallId, more);
    return this.event("tool.execution_complete", { toolCallId, success: true, ...result }, more);
  }

  /** `totals` has [input with the cache, cache reads, output] by model. */
  shutdown(totals: Record<string, number[]>, sessionStartTime = START) {
    const metrics = Object.entries(totals).map(([model, [inputTokens, cacheReadTokens, outputTokens]]) => [
      model,
      { usage: { inputTokens, cacheReadTokens, outputTokens } },
    ]);
    return this.event("session.shutdown", { sessionStartTime, modelMetrics: Object.fromEntries(metrics) });
  }

  get text() {
    return this.records.map((record) => `${JSON.stringify(record)}\n`).join("");
  }

  save(home: string, workspace?: string) {
    const folder = path.join(home, ".copilot/session-state", this.id);
    if (workspace) put(path.join(folder, "workspace.yaml"), workspace);
    return put(path.join(folder, "events.jsonl"), this.text);
  }
}
