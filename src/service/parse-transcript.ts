import fs from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Format, Source } from "../agents/agent";
import { completed } from "../agents/agents";
import { recognise } from "../agents/recognise";
import { disk } from "../agents/reading/bytes";
import { readStep, type Step } from "../agents/reading/read-source";
import type { Recorded } from "../agents/recorder";
import { messageOf, UserError } from "../model/errors";
import { saysLess, type SessionEvent, type Transcript, type Usage } from "../model/events";
import { addTokens, factsOf } from "../model/facts";
import { eventIdOf, keyOf } from "../model/indexed";
import { arePartial, tokenEvidenceOf } from "../model/partial-tokens";
import { describeSession, OPENING_PROMPTS, orphanWarning } from "../model/source";

/** Other work gets a turn after this many bytes. */
const STEP_BYTES = 32 * 1024 * 1024;

async function readAll(format: Format, source: Source): Promise<{ last: Step; all: Recorded[] }> {
  let last = readStep(format, source, undefined, STEP_BYTES);
  if (last.atEnd) return { last, all: last.recorded };
  const byId = new Map(last.recorded.map((entry) => [entry.event.id, entry]));
  while (!last.atEnd) {
    await setImmediate();
    last = readStep(format, source, last.checkpoint, STEP_BYTES);
    if (!last.continues) byId.clear();
    for (const entry of last.recorded) {
      const known = byId.get(entry.event.id);
      if (!known || !saysLess(entry.event, known.event)) byId.set(entry.event.id, entry);
    }
  }
  return { last, all: [...byId.values()] };
}

async function parse(file: string): Promise<Transcript> {
  const reader = recognise(file);
  if (!reader) throw new Error("not a transcript of a known agent");
  const { format, agent } = reader;
  if ("read" in format && format.parts) throw new Error("a database of many sessions; SessionService reads those");
  const { last, all } = await readAll(format, { path: file, files: disk });

  const events: SessionEvent[] = [];
  const opening: SessionEvent[] = [];
  const usage: Usage[] = [];
  const orphans: string[] = [];
  let promptCount = 0;
  let toolCalls = 0;
  const branches = new Set<string>();
  for (const { event, branch } of all) {
    if (branch !== undefined) branches.add(branch);
    if (event.kind === "usage") {
      // A reader takes back what it said of a gap with a usage that says nothing.
      if (addTokens(undefined, event) ?? event.costUsd ?? event.soFar ?? event.isPartial) usage.push(event);
      continue;
    }
    events.push(event);
    if (event.kind === "tool" && event.unanswered !== undefined) orphans.push(orphanWarning(event.unanswered));
    if (event.kind === "prompt") promptCount++;
    const opens = event.kind === "tool" ? toolCalls++ === 0 : ["prompt", "command", "feedback"].includes(event.kind);
    if (opens && opening.length <= OPENING_PROMPTS) opening.push(event);
  }

  const { meta, stats } = last;
  const source = {
    meta: { ...completed(reader, meta), isSubagent: false },
    fileTime: fs.statSync(file).mtime.toISOString(),
  };
  const gitCalls = events.flatMap((event) =>
    event.kind === "tool" && event.gitActions ? { eventId: eventIdOf(keyOf(event.id)), actions: event.gitActions } : [],
  );
  const evidence = tokenEvidenceOf(all.map(({ event }) => factsOf(event)));
  const activity = {
    promptCount,
    toolCalls,
    tokens: evidence.tokens,
    hasPartialTokens: arePartial(evidence),
    opening: opening.map(factsOf),
    branches: [...branches],
    gitCalls,
  };
  const { totalLines, skippedLines, warnings } = stats;
  return {
    session: describeSession(meta.sessionId ?? path.parse(file).name, meta.agent ?? agent.id, [source], activity),
    events,
    usage,
    stats: { totalLines, skippedLines, orphanedToolCalls: orphans.length, warnings: [...warnings, ...orphans] },
  };
}

/**
 * Reads one file by itself, with no index: subagents' own files are not added, and copied history is not told apart.
 * Rejects, by name, a file that is no transcript.
 */
export async function parseTranscript(file: string): Promise<Transcript> {
  try {
    return await parse(path.resolve(file));
  } catch (error) {
    throw new UserError(`${file}: ${messageOf(error)}`, { cause: error });
  }
}
