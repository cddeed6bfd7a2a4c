import path from "node:path";
import { put } from "../../support/scratch";

const EPOCH = Date.parse("2026-10-01T09:00:00Z");
export const CWD = "/home/dev/app";

/** A UUID of version 7, made this many minutes into the examples' day. */
export function idAt(minute: number) {
  const time = (EPOCH + minute * 60_000).toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7000-8000-000000000000`;
}

export const patchOf = (file: string) => `*** Begin Patch\n*** Update File: ${file}\n@@\n-old\n+new\n*** End Patch\n`;
export const jsonLines = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const said = (role: string, ...parts: unknown[]) => ({
  type: "message",
  role,
  content: parts.map((part) => (typeof part === "string" ? { type: "input_text", text: part } : part)),
});
export const usageOf = (input: number, cached: number, output: number) => ({
  input_tokens: input,
  cached_input_tokens: cached,
  output_tokens: output,
});

/** A Zstandard frame whose blocks are stored as they are. */
export function zstandard(text: string, windowExponent = 7) {
  const [content, blockBytes] = [Buffer.from(text), 100_000];
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, windowExponent << 3])];
  for (let at = 0; at < content.length; at += blockBytes) {
    const [header, block] = [Buffer.alloc(3), content.subarray(at, at + blockBytes)];
    header.writeUIntLE((block.length << 3) | Number(at + blockBytes >= content.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

/** Writes a rollout record by record, a second apart. */
export class Rollout {
  readonly id: string;
  readonly records: { type: string; payload: unknown }[] = [];
  private total = [0, 0, 0];
  private turns = 0;

  constructor(
    private readonly minute: number,
    private readonly header: Record<string, unknown> = {},
  ) {
    this.id = idAt(minute);
    this.add("session_meta", { id: this.id, cwd: CWD, ...header });
  }

  private get isPaginated() {
    return this.header.history_mode === "paginated";
  }

  add(type: string, payload: unknown) {
    this.records.push({ type, payload });
    return this;
  }

  event = (type: string, fields = {}) => this.add("event_msg", { type, ...fields });
  item = (type: string, fields = {}) => this.event("item_completed", { item: { type, ...fields } });
  response = (item: unknown) => this.add("response_item", item);
  reply = (text: string) => this.response(said("assistant", text));

  turn(cwd = CWD, model = "gpt-5.5") {
    const turn_id = idAt(this.minute + ++this.turns / 100);
    return this.event("task_started", { turn_id }).add("turn_context", { turn_id, cwd, model });
  }

  prompt(text: string) {
    this.response(said("user", text));
    if (this.isPaginated) return this.item("UserMessage", { content: [{ type: "text", text }] });
    return this.event("user_message", { message: text });
  }

  /** Call ids are short for the tests' sake, and made unique here. */
  callId = (short: string) => `call_${short}_${this.id}`;

  call(id: string, name: string, input: unknown) {
    const fields = { call_id: this.callId(id), name };
    if (typeof input === "string") return this.response({ type: "custom_tool_call", ...fields, input });
    return this.response({ type: "function_call", ...fields, arguments: JSON.stringify(input) });
  }

  output(id: string, ...texts: string[]) {
    const output = texts.length === 1 ? texts[0] : texts.map((text) => ({ type: "input_text", text }));
    return this.response({ type: "function_call_output", call_id: this.callId(id), output });
  }

  edit = (id: string, file: string) =>
    this.call(id, "apply_patch", patchOf(file)).output(id, "Exit code: 0\nWall time: 0.1 seconds\nOutput:\nSuccess.");

  ran = (id: string, script: string, exit_code = 0, cwd = CWD) =>
    this.item("CommandExecution", { id, command: ["/bin/bash", "-lc", script], cwd: `file://${cwd}`, exit_code });

  changed(id: string, file: string) {
    const changes = { [`${CWD}/${file}`]: { type: "update", unified_diff: "@@ -4 +4 @@\n-old\n+new\n" } };
    return this.item("FileChange", { id, status: "completed", changes });
  }

  tokens(input: number, cached: number, output: number) {
    this.total = [input, cached, output].map((tokens, i) => tokens + this.total[i]);
    const total_token_usage = usageOf(this.total[0], this.total[1], this.total[2]);
    return this.event("token_count", { info: { total_token_usage, last_token_usage: usageOf(input, cached, output) } });
  }

  copy(parent: Rollout) {
    this.records.push(...parent.records);
    this.total = parent.total;
    return this;
  }

  get text() {
    return jsonLines(
      this.records.map((record, i) => ({
        timestamp: new Date(EPOCH + this.minute * 60_000 + i * 1000).toISOString(),
        ordinal: this.isPaginated ? i : undefined,
        ...record,
      })),
    );
  }

  pathIn(home: string, folder = "sessions/2026/10/01", ids = this.id) {
    return path.join(home, ".codex", folder, `rollout-2026-10-01T09-00-00-${ids}.jsonl`);
  }

  save = (home: string, folder?: string, ids?: string) => put(this.pathIn(home, folder, ids), this.text);
}
