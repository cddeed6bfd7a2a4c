// Input near and past the limits, read by the built CLI under a cap on its memory.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { LIMITS } from "../../src/agents/reading/limits";
import { saveDocument } from "../agents/gemini-cli/examples";
import { ClaudeSession, uuid } from "../support/claude";
import { put } from "../support/scratch";
import { filesUnder, World } from "./world";

export const MIB = 1024 * 1024;
const CAPPED = { through: [process.execPath, "--max-old-space-size=300"] };

async function assertReadWhole(world: World, id: string, toolCalls: number) {
  const { skippedLines } = await world.json(["doctor"], CAPPED);
  const session = (await world.answers()).sessions.find((one) => one.id === id);
  assert.deepEqual([skippedLines, session?.toolCalls], [0, toolCalls]);
}

export async function readsLongLine(bytes: number) {
  const world = new World(1);
  const session = new ClaudeSession({ id: uuid("long") }).prompt("Read the log");
  session.read("a.log", 'a "quoted" [line]\n'.repeat(bytes / 21)).edit("after.ts");
  session.save(world.home);
  await assertReadWhole(world, session.id, 2);
}

export async function readsLongTranscript(bytes: number) {
  const world = new World(1);
  const session = new ClaudeSession({ id: uuid("long") });
  const file = session.prompt("Read everything").save(world.home);
  let calls = 0;
  while (fs.statSync(file).size < bytes) {
    session.records = [];
    for (let i = 0; i < 100; i++) session.read(`part-${i}.ts`, `export const part = ${calls++};\n`.repeat(800));
    fs.appendFileSync(file, session.text);
  }
  await assertReadWhole(world, session.id, calls);
}

/** A Zstandard frame of blocks that each repeat one byte 128 Ki times. */
function expandingTo(bytes: number) {
  const blocks = Array.from({ length: Math.ceil(bytes / (128 * 1024)) }, () => Buffer.from([2, 0, 16, 0x20]));
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 7 << 3]), ...blocks, Buffer.from([1, 0, 0])]);
}

/** Puts what `add` appends between two edits of a session. */
function withLine(home: string, add: (file: string) => void) {
  const session = new ClaudeSession({ id: uuid("refused") }).prompt("Go").edit("before.ts");
  const file = session.save(home);
  add(file);
  session.records = [];
  fs.appendFileSync(file, `\n${session.edit("after.ts").text}`);
  return file;
}

function withDocument(home: string, change: (file: string) => void) {
  saveDocument(home, "refused", []);
  const file = filesUnder(path.join(home, ".gemini")).find((one) => path.basename(one).startsWith("session-"));
  change(file);
  return file;
}

const deep = () => `{"type":"user","message":${"[".repeat(8 * MIB)}${"]".repeat(8 * MIB)}}`;
const wide = () => `{"type":"user","message":[${"{},".repeat(8 * MIB)}{}]}`;
/** With a hole, which takes no time to write. */
const grow = (file: string, bytes: number) => fs.truncateSync(file, fs.statSync(file).size + bytes);
const ROLLOUT = `.codex/sessions/2026/10/01/rollout-2026-10-01T09-00-00-${uuid("refused")}.jsonl.zst`;

/** Each writes a file that is past a limit, and returns it. */
export const REFUSALS: [what: string, reason: string, write: (home: string) => string][] = [
  ["a long line", "longer than 128 MiB", (home) => withLine(home, (file) => grow(file, LIMITS.lineBytes + 1))],
  ["a deep line", "nests deeper than", (home) => withLine(home, (file) => fs.appendFileSync(file, deep()))],
  ["a wide line", "million values", (home) => withLine(home, (file) => fs.appendFileSync(file, wide()))],
  ["a large document", "larger than 256 MiB", (home) => withDocument(home, (file) => grow(file, LIMITS.documentBytes))],
  ["a deep document", "nests deeper than", (home) => withDocument(home, (file) => put(file, deep()))],
  [
    "a file that expands",
    "more than 512 MiB",
    (home) => put(path.join(home, ROLLOUT), expandingTo(4 * LIMITS.decompressedBytes)),
  ],
];

export async function refuses(reason: string, write: (home: string) => string) {
  const [world, clean] = [new World(1), new World(1)];
  const file = write(world.home);
  if (file.endsWith(".jsonl")) withLine(clean.home, () => undefined);
  const { warnings } = await world.json(["doctor"], CAPPED);
  assert.ok(
    warnings.some((line) => line.startsWith(file) && line.includes(reason)),
    warnings.join("\n"),
  );
  assert.deepEqual(await world.answers(), await clean.answers());
}
