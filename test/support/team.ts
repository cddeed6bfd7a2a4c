import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { root as projectRoot } from "../../scripts/lib/root.mjs";
import { ClaudeSession } from "./claude";
import { code } from "./project";
import { put, scratch } from "./scratch";

const CLI = path.join(projectRoot, "dist/cli.js");

const gitIn =
  (cwd: string, home = cwd) =>
  (...args: string[]) =>
    execFileSync("git", args, { cwd, env: isolatedEnvironment(home, home), encoding: "utf8", stdio: "pipe" }).trim();

export type TreeFiles = Record<string, string>;

/** A bare repository on this disk, whose first commit has these files. */
export function bareRepository(files: TreeFiles = {}) {
  const folder = path.join(scratch(), "remote.git");
  fs.mkdirSync(folder);
  const git = gitIn(folder);
  git("init", "--bare", "-qb", "main");

  /** Writes a ref as another tool or person might. With `isOnTop` the commit follows the ref's last. */
  function write(ref: string, tree: TreeFiles, { message = "Change", author = "Mallory", isOnTop = false } = {}) {
    const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const input = [
      `commit ${ref}\ncommitter ${author} <${author.toLowerCase()}@example.com> 1767225600 +0000\n${data(message)}`,
      isOnTop ? `from ${ref}^0\n` : "",
      ...Object.entries(tree).map(([name, text]) => `M 100644 inline ${name}\n${data(text)}`),
    ].join("");
    const env = isolatedEnvironment(folder, folder);
    execFileSync("git", ["fast-import", "--quiet", "--force"], { cwd: folder, env, input });
    return git("rev-parse", ref);
  }
  if (Object.keys(files).length > 0) write("refs/heads/main", files);

  const refs = () => git("for-each-ref", "--format=%(refname)", "refs/backstory").split("\n").filter(Boolean);
  /** All that any of Backstory's refs reaches, with its history. */
  const everything = () => (refs().length > 0 ? git("log", "--patch", "--glob=refs/backstory") : "");
  return { folder, git, write, refs, everything };
}

export const teamRepository = () => bareRepository({ "a.js": code("a") });

/** One person's computer, with a home, a store and a clone. */
export function computerOf(name: string, remote: { folder: string }, ...cloneOptions: string[]) {
  const home = scratch();
  const root = path.join(home, "app");
  const store = path.join(home, "store");
  put(path.join(home, ".gitconfig"), `[user]\nname = ${name}\nemail = ${name.toLowerCase()}@example.com\n`);
  gitIn(home)("clone", "-q", "--no-local", ...cloneOptions, remote.folder, root);
  const env: NodeJS.ProcessEnv = isolatedEnvironment(home, store);

  const run = (...args: string[]) =>
    new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
      execFile(process.execPath, [CLI, ...args], { cwd: root, env, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
        resolve({ status: Number(error?.code ?? 0), stdout, stderr }),
      );
    });

  async function json(...args: string[]) {
    const { status, stdout, stderr } = await run(...args, "--json");
    if (status !== 0) throw new Error(`backstory ${args.join(" ")} ended with ${status}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** A session that adds a line to a.js. */
  function session(id: string, prompt = `Task of ${id}`) {
    const made = new ClaudeSession({ id, cwd: root }).prompt(prompt).edit("a.js", code("a"), code("a", `by_${id}`));
    made.save(home);
    return made;
  }

  return {
    ...{ home, root, store, env, run, json, session },
    git: gitIn(root, home),
    share: async (...args: string[]): Promise<string[]> => (await json("share", ...args, "--yes")).sessions,
    fetch: async (...args: string[]): Promise<string[]> => (await json("fetch", ...args)).sessions,
    ids: async (): Promise<string[]> => (await json("list")).map(({ id }: { id: string }) => id).sort(),
  };
}
