import path from "node:path";
import { put } from "../../support/scratch";

export const ROOT = "/work/app";
export const at = (second: number) => new Date(Date.UTC(2026, 9, 1, 9, 0, second)).toISOString().replace(".000", "");

export function step(index: number, type: string, content?: string, more = {}) {
  return { step_index: index, source: "MODEL", type, status: "DONE", created_at: at(index), content, ...more };
}

export const user = (index: number, text: string, after = "", more = {}) =>
  step(index, "USER_INPUT", `<USER_REQUEST>\n${text}\n</USER_REQUEST>\n${after}`, { source: "USER_EXPLICIT", ...more });

export const asks = (index: number, ...calls: [name: string, args: object][]) =>
  step(index, "PLANNER_RESPONSE", undefined, { tool_calls: calls.map(([name, args]) => ({ name, args })) });

export const messageFrom = (index: number, sender: string, text: string) =>
  step(index, "SYSTEM_MESSAGE", `[Message] timestamp=${at(index)} sender=${sender} priority=LOW content=${text}`, {
    source: "SYSTEM",
  });

/** As the short transcript has them. */
export const encoded = (args: object) =>
  Object.fromEntries(Object.entries(args).map(([field, value]) => [field, JSON.stringify(value)]));

const lines = (records: object[]) => records.map((one) => `${JSON.stringify(one)}\n`).join("");

export const save = (
  home: string,
  id: string,
  steps: object[],
  name = "transcript_full",
  product = "antigravity-cli",
) => put(path.join(home, ".gemini", product, "brain", id, ".system_generated/logs", `${name}.jsonl`), lines(steps));

export const saveHistory = (home: string, entries: object[]) =>
  put(path.join(home, ".gemini/antigravity-cli/history.jsonl"), lines(entries));

export function writeExamples(home: string) {
  const setting = "The user changed setting `Model Selection` from None to Gemini 3.5 Flash (High). No need to say so.";
  const prompt = user(0, "Raise the limit", `<USER_SETTINGS_CHANGE>\n${setting}\n</USER_SETTINGS_CHANGE>`);
  const edit = { TargetFile: `${ROOT}/src/a.ts`, TargetContent: "1", ReplacementContent: "2" };
  save(home, "one", [
    prompt,
    step(1, "CONVERSATION_HISTORY", undefined, { source: "SYSTEM" }),
    asks(2, ["replace_file_content", edit]),
    step(3, "CODE_ACTION", `Created At: ${at(3)}\nCompleted At: ${at(4)}\nDone.`),
    asks(5, ["invoke_subagent", { Role: "Writer" }]),
    step(6, "GENERIC", 'Created the following subagent:\n{ "conversationId": "helper" }'),
    step(7, "PLANNER_RESPONSE", "Raised.", { input_tokens: 100, cache_read_tokens: 900, output_tokens: 40 }),
  ]);
  save(home, "one", [prompt], "transcript");
  saveHistory(home, [{ display: "Raise the limit", timestamp: Date.parse(at(0)), workspace: ROOT }]);
  const note = { TargetFile: `${ROOT}/docs/b.md`, CodeContent: "Two\n", Overwrite: false };
  const noted = step(2, "CODE_ACTION", "Created file");
  save(home, "helper", [messageFrom(0, "one", "Note it"), asks(1, ["write_to_file", note]), noted]);
  save(home, "inner", [messageFrom(0, "helper", "List it"), asks(1, ["list_dir", {}]), step(2, "GENERIC", "b.md")]);
  const steps = [user(0, "Start a log"), asks(1, ["write_to_file", encoded(note)]), noted];
  save(home, "edited", steps, "transcript", "antigravity");
}
