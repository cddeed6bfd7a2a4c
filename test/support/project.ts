import { execFileSync } from "node:child_process";
import path from "node:path";
import { ClaudeSession } from "./claude";
import { put } from "./scratch";

/** Git and sessions in one repository. Commits are dated January unless a day is given; sessions run in October. */
export function projectIn(home: string, cwd: string, env: NodeJS.ProcessEnv) {
  const gitOn = (day: string, ...args: string[]) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
      cwd,
      env: { ...env, GIT_COMMITTER_DATE: `${day}T00:00:00Z` },
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  const git = (...args: string[]) => gitOn("2026-01-01", ...args);

  function write(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) put(path.join(cwd, name), text);
  }

  function commit(files: Record<string, string>, day = "2026-01-01") {
    write(files);
    git("add", "-A");
    gitOn(day, "commit", "-qm", "Change");
    return git("rev-parse", "HEAD");
  }

  let hour = 10;
  function session(id: string, work: (session: ClaudeSession) => ClaudeSession, prompt = `Task of ${id}`) {
    work(new ClaudeSession({ id, cwd, start: `2026-10-01T${hour++}:00:00.000Z` }).prompt(prompt)).save(home);
  }
  return { git, gitOn, write, commit, session };
}

/** A line of code for each name, like no other. */
export const code = (...names: string[]) =>
  names.map((name) => `export const ${name} = compute("${name}");\n`).join("");
