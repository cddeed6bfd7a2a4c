import { createHash } from "node:crypto";
import path from "node:path";
import { put } from "./scratch";

/** A UUID that is the same for the same seed. */
export const uuid = (seed: string) =>
  createHash("md5")
    .update(seed)
    .digest("hex")
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

/** Builds a Claude Code transcript. Each record comes a second after the one before. */
export class ClaudeSession {
  records: object[] = [];
  readonly id: string;
  readonly cwd: string;
  private branch: string;
  private time: number;
  private made = 0;
  private last: string | null = null;

  constructor({
    id = uuid("session"),
    cwd = "/home/dev/app",
    branch = "main",
    start = "2026-10-01T09:00:00.000Z",
  } = {}) {
    [this.id, this.cwd, this.branch, this.time] = [id, cwd, branch, Date.parse(start)];
  }

  /** A record of the conversation, with the fields that they all share. */
  record(fields: object) {
    const id = this.nextId();
    const timestamp = new Date(this.time).toISOString();
    const shared = {
      parentUuid: this.last,
      isSidechain: false,
      cwd: this.cwd,
      sessionId: this.id,
      gitBranch: this.branch,
    };
    [this.last, this.time] = [id, this.time + 1000];
    return this.raw({ ...shared, uuid: id, timestamp, ...fields });
  }

  raw(record: object) {
    this.records.push(record);
    return this;
  }

  wait(ms: number) {
    this.time += ms;
    return this;
  }

  checkout(branch: string) {
    this.branch = branch;
    return this;
  }

  prompt(content: unknown, fields = {}) {
    return this.record({ type: "user", message: { role: "user", content }, ...fields });
  }

  /** By default a response costs 10 input, 100 cache read, 20 cache write and 5 output tokens. */
  assistant(content: object[], message = {}) {
    const usage = { input_tokens: 10, cache_read_input_tokens: 100, cache_creation_input_tokens: 20, output_tokens: 5 };
    const base = { id: `msg_${this.nextId()}`, role: "assistant", model: "claude-sonnet-4-5", content, usage };
    return this.record({ type: "assistant", message: { ...base, ...message } });
  }

  reply(text: string) {
    return this.assistant([{ type: "text", text }]);
  }

  /** A call and its result: `error` fails it, `result` is the rich result, and `answered: false` leaves it open. */
  call(
    name: string,
    input: unknown,
    { output = "ok", error = "", result = undefined as unknown, answered = true } = {},
  ) {
    const id = `toolu_${this.nextId()}`;
    this.assistant([{ type: "tool_use", id, name, input }]);
    if (!answered) return this;
    const block = { type: "tool_result", tool_use_id: id, content: error || output, ...(error && { is_error: true }) };
    return this.prompt([block], { toolUseResult: result });
  }

  read(file: string, output = "text") {
    return this.call("Read", { file_path: this.pathOf(file) }, { output });
  }

  edit(file: string, oldText = "a", newText = "b", options = {}) {
    return this.call("Edit", { file_path: this.pathOf(file), old_string: oldText, new_string: newText }, options);
  }

  write(file: string, content: string) {
    return this.call("Write", { file_path: this.pathOf(file), content }, { result: { type: "create", content } });
  }

  /** A new session that begins with a copy of this one's records. */
  fork(id: string) {
    const fork = new ClaudeSession({
      id,
      cwd: this.cwd,
      branch: this.branch,
      start: new Date(this.time).toISOString(),
    });
    fork.records = this.records.map((record) => ({ ...record, sessionId: id }));
    return fork;
  }

  get text() {
    return this.records.map((record) => `${JSON.stringify(record)}\n`).join("");
  }

  fileIn(home: string) {
    return path.join(home, ".claude", "projects", this.cwd.replace(/[^A-Za-z0-9]/g, "-"), `${this.id}.jsonl`);
  }

  /** Writes it where Claude Code would, and returns the file. */
  save(home: string) {
    return put(this.fileIn(home), this.text);
  }

  private pathOf(file: string) {
    return /^(?:\/|[a-z]:)/i.test(file) ? file : `${this.cwd}/${file}`;
  }

  private nextId() {
    return uuid(`${this.id}/${this.made++}`);
  }
}

export const REJECTION = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
