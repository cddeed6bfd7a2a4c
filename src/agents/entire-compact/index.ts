// Reads the compact transcript that Entire writes beside an agent's own. No user sees this as an agent: each line
// names the one that did the work. Its token counts leave out the cache, so they are not taken.
import path from "node:path";
import type { Outcome } from "../../model/events";
import { parentOf } from "../../model/paths";
import type { ReaderOwner, LogFormat } from "../agent";
import { filled, type Json, object, objects, string } from "../json";
import type { Recorder } from "../recorder";
import { matching } from "../shared/values";
import { describeCall } from "./calls";

export const COMPACT_FORMAT = "entire-compact";

const OUTCOMES = new Map<unknown, Outcome>([
  ["success", "ok"],
  ["error", "failed"],
]);

/** The lines have no folder, so the file is listed in the one in which the session ran. */
interface State {
  cwd?: string;
}

const blocksOf = ({ content }: Json): Json[] => (typeof content === "string" ? [{ text: content }] : objects(content));

function readAssistant(record: Json, id: string, timestamp: string | undefined, { cwd }: State, out: Recorder): void {
  for (const [index, block] of blocksOf(record).entries()) {
    const common = { id: `${id}#${String(index)}`, timestamp };
    const text = filled(block.text);
    if (block.type === "tool_use") {
      const name = filled(block.name) ?? "unknown";
      const { output, status } = object(block.result);
      const outcome = OUTCOMES.get(status) ?? "unknown";
      const described = describeCall(name, object(block.input), cwd);
      out.add({ ...common, kind: "tool", name, input: block.input, output: string(output), outcome, ...described });
    } else if (text) out.add({ ...common, kind: "reply", text });
  }
}

const format: LogFormat<State> = {
  name: COMPACT_FORMAT,
  version: 1,
  owns: () => false,
  recognises: () => false,

  start({ path: file }, { meta }) {
    meta.sessionId = path.posix.parse(file).name;
    meta.cwd = parentOf(file);
    meta.agent = "unknown";
    return { cwd: meta.cwd };
  },

  record(record, state, out) {
    if (record.v !== 1) throw new Error("not in version 1 of Entire's compact format");
    out.meta.agent = matching(/^[a-z][a-z0-9-]{0,39}$/, record.agent) ?? out.meta.agent;
    const id = `entire:${out.meta.sessionId ?? ""}@${String(out.offset)}`;
    const timestamp = out.time(record.ts);
    if (record.type === "assistant") readAssistant(record, id, timestamp, state, out);
    else if (record.type === "user") {
      const text = blocksOf(record)
        .flatMap((block) => filled(block.text) ?? [])
        .join("\n\n");
      // What an agent puts into the user's turn begins with a tag.
      if (text) out.add({ kind: /^<[a-z]+[_-][\w-]+>/.test(text) ? "context" : "prompt", id, timestamp, text });
    } else out.unknownType(record.type);
  },
};

export const entireCompact: ReaderOwner = { id: "entire", formats: [format] };
