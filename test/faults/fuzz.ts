// Seeded mutations of the readers' examples and of shell scripts.
import assert from "node:assert/strict";
import fs from "node:fs";
import { parseJson } from "../../src/agents/json";
import { withShellAccesses } from "../../src/agents/shell";
import type { ToolCall } from "../../src/model/events";
import { writeDatabase } from "../support/databases";
import { type Random, seeded } from "../support/random";
import { put, scratch } from "../support/scratch";
import { answersOf, filesUnder, using, writeExamples } from "./world";

const ODD_VALUES = [
  ...[null, true, 0, -1, 0.5, 1e308, 2 ** 53, "", " ", "__proto__", "constructor", "\0", "\ud800", "../..", "file://%"],
  ...["9999-99-99T00:00:00Z", "{", "[]", "a".repeat(5000), [], [null], [[]], {}, { length: 1e9 }, { toString: 1 }],
];
/** What a reader says when it trips over a value instead of checking it. */
const SLIP =
  /Cannot read prop|is not a function|is not iterable|Cannot convert|call stack|Invalid (?:time|array|string)/;

function slotsOf(value: unknown): [object, string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[value, key] as [object, string], ...slotsOf(inner)]);
}

function mutateText(text: string, { below, pick }: Random, pieces = ['"', "{", "}", "[", "\n", "\\", "\0"]) {
  const [from, to] = [below(text.length + 1), below(text.length + 1)].sort((a, b) => a - b);
  const [head, middle, tail] = [text.slice(0, from), text.slice(from, to), text.slice(to)];
  const piece = pick(pieces).repeat(pick([1, 1, 1, 2, 3000]));
  return pick([head, head + tail, head + middle + middle + tail, head + tail + middle, head + piece + middle + tail]);
}

/** Still JSON, so that it reaches the reader: one value is dropped, odd, taken from elsewhere, or changed within. */
function mutateJson(text: string, random: Random): string {
  const { pick } = random;
  const value = parseJson(text);
  const slots = slotsOf(value);
  if (slots.length === 0) return mutateText(text, random);
  const [[owner, key], [other, otherKey]] = [pick(slots), pick(slots)];
  const within = typeof owner[key] === "string" ? mutateJson(owner[key], random) : pick(ODD_VALUES);
  owner[key] = pick([undefined, pick(ODD_VALUES), pick(ODD_VALUES), structuredClone(other[otherKey]), within]);
  return JSON.stringify(value);
}

function mutateDatabase(file: string, random: Random) {
  writeDatabase(file, (database) => {
    for (const { name } of database.all<{ name: string }>("SELECT name FROM sqlite_master WHERE type = 'table'")) {
      for (const { row, ...cells } of database.all<{ row: number }>(`SELECT rowid AS row, * FROM "${name}"`)) {
        if (random.below(3) > 0) continue;
        const column = random.pick(
          ["data", "value"].filter((one) => one in cells).concat(random.pick(Object.keys(cells))),
        );
        const cell = cells[column] instanceof Uint8Array ? Buffer.from(cells[column]) : cells[column];
        const changed = mutateJson(String(cell), random);
        if (column !== "id")
          database.run(`UPDATE OR IGNORE "${name}" SET "${column}" = ? WHERE rowid = ?`, changed, row);
      }
    }
  });
}

function mutateFile(file: string, random: Random) {
  const bytes = fs.readFileSync(file);
  if (bytes.toString("latin1", 0, 6) === "SQLite") return mutateDatabase(file, random);
  if (file.endsWith(".zst") || random.below(8) === 0) {
    return put(file, Buffer.from(mutateText(bytes.toString("latin1"), random), "latin1"));
  }
  const records = file.endsWith(".jsonl") ? String(bytes).split("\n") : [String(bytes)];
  for (let left = 1 + random.below(8); left > 0; left--) {
    const at = random.below(records.length);
    records[at] = mutateJson(records[at], random);
  }
  return put(file, records.join("\n"));
}

/** Mutates all of an agent's example files, then indexes them and asks about each session. */
export async function fuzzReader(agent: string, seed: number) {
  const [home, random] = [scratch(), seeded(seed)];
  writeExamples(agent, home);
  for (const file of filesUnder(home)) if (!/-(?:wal|shm)$/.test(file)) mutateFile(file, random);
  await using(home, `${home}/store`, async (service) => {
    for (const { id } of (await answersOf(service)).sessions) {
      await service.transcript(id);
      await service.timelineOpening(id);
      await service.changes(id);
    }
    for (const warning of (await service.doctor()).warnings) assert.doesNotMatch(warning, SLIP);
  }).catch((error) => {
    throw new Error(`${agent}, seed ${seed}: ${error.stack}`);
  });
  fs.rmSync(home, { recursive: true });
}

const SCRIPTS = [
  "cd src && cat > a.ts <<'END'\nconst a = `x`;\nEND\nsed -i 's/a/b/g; 2,3d' a.ts",
  'for f in a b; do cp "$f" "out/${f%.ts}.js" || exit 1; done 2>&1 | tee -a log',
  "if [[ -f x ]]; then mv x{,.bak}; else (rm -rf y; echo $((1 + 2)) >> z); fi",
  `f() { grep -n "$(cat list)" <(head -5 a); }; bash -lc 'printf "%s\\n" a > b'; case $1 in a) f;; esac`,
  "apply_patch <<'P'\n*** Begin Patch\n*** Update File: a\n@@\n-a\n+b\n*** End Patch\nP",
];
const SYNTAX = [
  "$(",
  "${",
  "$((",
  "(",
  ")",
  "{ ",
  "{a,b}",
  "`",
  "'",
  '"',
  "\\",
  "<<E\n",
  "|",
  "&&",
  "if ",
  "[[ ",
  "> ",
  "../",
];

/** Returns how many accesses the mutated script still had. */
export function fuzzShell(seed: number) {
  const random = seeded(seed);
  let text = random.pick(SCRIPTS);
  for (let left = 1 + random.below(3); left > 0; left--) text = mutateText(text, random, SYNTAX);
  const call: ToolCall = {
    ...{ kind: "tool", id: "1", name: "sh", toolKind: "shell", input: text, files: [], output: text },
    ...{ outcome: random.pick(["ok", "failed"] as const), scripts: [{ text, cwd: "/p" }] },
  };
  const { files } = withShellAccesses(call);
  for (const { path } of files) assert.match(path, /./s, `seed ${seed}`);
  return files.length;
}
