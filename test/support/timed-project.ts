import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { hunksOf } from "../../src/model/changes";
import { ClaudeSession } from "./claude";
import { put } from "./scratch";

const MINUTE = 60_000;

/** A repository in which git and sessions act by one clock, and sessions also do on disk what they record. */
export class TimedProject {
  /** How far git's clock is ahead of the agents'. */
  gitLead = 0;
  private now = Date.UTC(2026, 8, 1);

  constructor(
    readonly home: string,
    readonly root: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  wait(minutes: number) {
    this.now += minutes * MINUTE;
  }

  at(name: string, root = this.root) {
    return path.join(root, name);
  }

  gitIn(cwd: string, ...args: string[]) {
    const date = new Date((this.now += MINUTE) + this.gitLead).toISOString();
    const env = { ...this.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    const identity = ["-c", "user.name=T", "-c", "user.email=t@example.com"];
    return execFileSync("git", [...identity, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  git(...args: string[]) {
    return this.gitIn(this.root, ...args);
  }

  /** Gives what git printed. */
  commit(subject: string, files: Record<string, string> = {}, root = this.root) {
    for (const [name, text] of Object.entries(files)) put(this.at(name, root), text);
    this.gitIn(root, "add", "-A");
    return this.gitIn(root, "commit", "-m", subject);
  }

  /** Beside the repository, on a new branch. */
  worktree(branch: string) {
    const root = `${this.root}-${branch}`;
    this.git("worktree", "add", "-b", branch, root);
    return root;
  }

  session(id: string, { cwd = this.root, branch = "main" } = {}) {
    let last = this.now;
    const session = new ClaudeSession({ id, cwd, branch, start: new Date(last).toISOString() }).prompt(`Task of ${id}`);
    last += 1000;
    const record = (call: () => unknown) => {
      this.now += MINUTE;
      session.wait(this.now - last);
      call();
      last = this.now + 2000;
      session.save(this.home);
      return agent;
    };
    const agent = {
      /** With a tool that records what the file had. */
      write: (name: string, after: string) => {
        const file_path = this.at(name, cwd);
        const before = fs.existsSync(file_path) ? fs.readFileSync(file_path, "utf8") : undefined;
        put(file_path, after);
        if (before === undefined) return record(() => session.write(name, after));
        const structuredPatch = hunksOf({ kind: "update", before, after });
        const result = { type: "update", originalFile: before, content: after, structuredPatch };
        return record(() => session.call("Write", { file_path, content: after }, { result }));
      },
      /** With a command that does not. */
      rewrite: (name: string, text: string) => {
        put(this.at(name, cwd), text);
        return record(() => session.call("Bash", { command: `cat > ${name} <<'END'\n${text}END` }));
      },
      commit: (subject: string) => {
        const output = this.commit(subject, {}, cwd);
        // The call began just before git's last step.
        this.now -= MINUTE;
        return record(() => session.call("Bash", { command: `git commit -am "${subject}"` }, { output }));
      },
    };
    return agent;
  }
}
