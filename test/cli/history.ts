import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { root } from "../../scripts/lib/root.mjs";
import { createScratch } from "../../scripts/lib/scratch.mjs";

export const CLI = join(root, "dist/cli.js");

/** One prompt, then each call a second after the last record, with its result two seconds later. */
function records({ id, cwd, day, prompt, branch = "main", model = "claude-opus-4-6", calls = [] }) {
  const record = (type, second, message) => ({
    type,
    uuid: `${id}-${second}`,
    sessionId: id,
    cwd,
    gitBranch: branch,
    timestamp: new Date(Date.parse(`${day}T12:00:00Z`) + second * 1000).toISOString(),
    message: { role: type, ...message },
  });
  return [
    record("user", 0, { content: prompt }),
    ...calls.flatMap(({ name, path, failed = false }, index) => {
      const callId = `${id}-call-${index}`;
      const call = { type: "tool_use", id: callId, name, input: { file_path: path, content: "text\n" } };
      const result = { type: "tool_result", tool_use_id: callId, content: "done", is_error: failed };
      return [
        record("assistant", 3 * index + 1, { id: callId, model, content: [call] }),
        record("user", 3 * index + 3, { content: [result] }),
      ];
    }),
  ];
}

/** A scratch home with a repository, and the built CLI to run in it. */
export function createHistory() {
  const home = createScratch();
  const repository = join(home, "shop");
  const env = { ...isolatedEnvironment(home, join(home, "store")), TZ: "UTC" };
  mkdirSync(join(repository, "src"), { recursive: true });
  writeFileSync(join(repository, "src/cart.js"), "text\n");
  execFileSync("git", ["init", "--quiet"], { cwd: repository, env });
  execFileSync("git", ["remote", "add", "origin", "https://example.com/demo/shop.git"], { cwd: repository, env });

  function add(session, folder = join(home, ".claude/projects/any")) {
    const file = join(folder, `${session.id}.jsonl`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      file,
      records({ cwd: repository, ...session })
        .map((line) => `${JSON.stringify(line)}\n`)
        .join(""),
    );
    return file;
  }

  const run = (args, { cwd = repository, ...variables } = {}) =>
    spawnSync(process.execPath, [CLI, ...args], {
      cwd,
      env: { ...env, ...variables },
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });

  function text(args, options = {}) {
    const { status, stdout, stderr } = run(args, options);
    assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
    return stdout;
  }

  const json = (args, options = {}) => JSON.parse(text([...args, "--json"], options));
  return { home, repository, env, add, run, text, json };
}
