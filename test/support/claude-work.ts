import path from "node:path";
import { parseTranscript } from "../../src/service/parse-transcript";
import { ClaudeSession, REJECTION } from "./claude";
import type { Random } from "./random";
import { put, scratch } from "./scratch";

/** Parses a session, or the bytes of a file. */
export const parsed = (content: ClaudeSession | string | Uint8Array) =>
  parseTranscript(
    content instanceof ClaudeSession ? content.save(scratch()) : put(new ClaudeSession().fileIn(scratch()), content),
  );

/** Writes `work` as a subagent's own file: by default where recent versions keep it. */
export function saveSubagent(
  home: string,
  parent: ClaudeSession,
  work: ClaudeSession,
  relative = `${parent.id}/subagents/agent-${work.id}.jsonl`,
) {
  const marks = { isSidechain: true, sessionId: parent.id, agentId: work.id };
  const lines = work.records.map((record) => `${JSON.stringify({ ...record, ...marks })}\n`);
  return put(path.join(path.dirname(parent.fileIn(home)), relative), lines.join(""));
}

/** Adds a subagent's records to its parent, as progress. */
export function echo(parent: ClaudeSession, work: ClaudeSession) {
  for (const message of work.records) {
    parent.record({ type: "progress", data: { type: "agent_progress", agentId: work.id, message } });
  }
  return parent;
}

/** Adds a few steps of any kind. */
export function doWork(session: ClaudeSession, { below, pick }: Random, steps: number) {
  const file = () => pick(["a.ts", "b.ts", "lib/größe.ts"]);
  const actions = [
    () => session.prompt(`Round the ${pick(["total", "tax", "価格"])} "down" {${below(100)}} \\`),
    () => session.reply(`Shall I move rounding into helper ${below(100)}? 🙂`).prompt("yes"),
    () => session.read(file(), "const total = 1;"),
    () => session.edit(file(), "one", "two\nthree"),
    () => session.edit(file(), "one", "two", { error: pick([REJECTION, "String not found"]) }),
    () => session.edit(file(), "one", "two", { answered: false }),
    () => session.write(file(), "total\n"),
    () => session.raw({ type: "ai-title", aiTitle: `Rounding ${below(100)}` }),
    () => session.raw(session.records.length > 0 ? pick(session.records) : { type: "tag" }),
  ];
  for (let step = 0; step < steps; step++) pick(actions)().wait(below(5000));
  return session;
}
