// One note of git-ai, "authorship/3": who wrote which lines of a commit's files. Anyone who can push may have written it.
import { agentNamed, AGENTS } from "../../agents/agents";
import { object, parseJson, string } from "../../agents/json";
import type { NamedSession } from "../../model/claims";
import { entryOf } from "../../model/collections";
import { oneLine, present } from "../../model/text";
import { sha256 } from "../../store/sha256";

interface Span {
  start: number;
  end: number;
  /** Of a session or a person, without the part that tells one edit from another. */
  key: string;
}

export interface Note {
  /** By path from the root, in the order of their starts. */
  spans: Map<string, Span[]>;
  /** By key. */
  sessions: Map<string, NamedSession>;
}

const MOST_SPANS = 100_000;
const LONGEST_NAME = 100;
const SESSION_ID = /^[!-~]{1,200}$/;
const TOOL = /^[a-z][\w.-]{0,39}$/i;

/** Backstory's ids for the tools that git-ai calls otherwise. */
const IDS = new Map(AGENTS.flatMap(({ id, gitAiName }) => (gitAiName ? [[gitAiName, id] as const] : [])));

/** A line that two keys claim. */
export const DISPUTED = "";

export const isPersonsKey = (key: string): boolean => key.startsWith("h_") || key === "human";

/** Made from a session's id, so it means the same in every note. */
export const isHashedKey = (key: string): boolean => /^(?:s_[\da-f]{14}|[\da-f]{16}|[\da-f]{7})$/.test(key);

/** The keys that git-ai gives a session, in each of its versions. */
export function keysOf({ id, agent }: { id: string; agent: string }): string[] {
  const tool = agentNamed(agent)?.gitAiName ?? agent;
  const hash = sha256(`${tool}:${id}`);
  return [`s_${hash.slice(0, 14)}`, hash.slice(0, 16), hash.slice(0, 7)];
}

function sessionIn(record: unknown): NamedSession | undefined {
  const { agent_id: agentId, human_author: author } = object(record);
  const [tool = "", id = "", model] = ["tool", "id", "model"].map((name) => string(object(agentId)[name]));
  // A name such as "constructor" would be found in any table of agents.
  if (!TOOL.test(tool) || tool in Object.prototype) return undefined;
  const name = (text = "") => oneLine(text, LONGEST_NAME) || undefined;
  return present<NamedSession>({
    sessionId: SESSION_ID.test(id) ? id : undefined,
    agent: IDS.get(tool) ?? tool,
    model: model === "unknown" ? undefined : name(model),
    author: name(string(author)),
  });
}

/** Undefined if there are too many. */
function spansIn(attributions: string): Note["spans"] | undefined {
  const byPath = new Map<string, Span[]>();
  let path = "";
  let count = 0;
  for (const [line] of attributions.matchAll(/[^\r\n]+/g)) {
    if (!line.startsWith("  ")) {
      path = /^"(.*)"$/.exec(line)?.[1] ?? line;
      continue;
    }
    const [word = "", ranges = ""] = line.slice(2).split(" ", 2);
    const [key = ""] = word.split("::", 1);
    for (const range of ranges.split(",", MOST_SPANS + 1)) {
      if (++count > MOST_SPANS) return undefined;
      const [, first, last = first] = /^([1-9]\d*)(?:-(\d+))?$/.exec(range) ?? [];
      const start = Number(first);
      const end = Number(last);
      if (start <= end) entryOf(byPath, path, () => []).push({ start, end, key });
    }
  }
  for (const spans of byPath.values()) spans.sort((a, b) => a.start - b.start);
  return byPath;
}

/** Undefined for one that is damaged, past a limit, or of another version. */
export function parseNote(text: string): Note | undefined {
  const divider = /^---\r?$/m.exec(text);
  if (!divider) return undefined;
  const records = object(parseJson(text.slice(divider.index + divider[0].length)));
  if (!string(records.schema_version)?.startsWith("authorship/3.")) return undefined;
  const spans = spansIn(text.slice(0, divider.index));
  const sessions = new Map<string, NamedSession>();
  for (const [key, record] of [records.prompts, records.sessions].flatMap((all) => Object.entries(object(all)))) {
    const session = sessionIn(record);
    if (session) sessions.set(key, session);
  }
  return spans && { spans, sessions };
}

/** The key of each line up to `last`, by its number. No line is visited more than twice, however ranges overlap. */
export function keysByLine(note: Note, path: string, last: number): Map<number, string> {
  const keys = new Map<number, string>();
  const fill = (from: number, to: number, key: string) => {
    for (let line = from; line <= Math.min(to, last); line++) keys.set(line, key);
  };
  let furthest: Span = { start: 0, end: 0, key: DISPUTED };
  let disputedTo = 0;
  for (const span of note.spans.get(path) ?? []) {
    if (span.start > last) break;
    if (span.key !== furthest.key) {
      const overlapEnd = Math.min(span.end, furthest.end);
      fill(Math.max(span.start, disputedTo + 1), overlapEnd, DISPUTED);
      disputedTo = Math.max(disputedTo, overlapEnd);
    }
    if (span.end <= furthest.end) continue;
    fill(Math.max(span.start, furthest.end + 1), span.end, span.key);
    furthest = span;
  }
  return keys;
}
