import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Context } from "../../src/service/context";
import { Engine } from "../../src/service/engine";
import type { ServiceOptions } from "../../src/service/options";
import { Rollout } from "../agents/codex/rollout";
import { EventLog } from "../agents/copilot-cli/log";
import { inHome } from "./service";

type Files = Record<string, string>;

/** Source text that no other topic shares a line with. */
export const source = (topic: string) =>
  [1, 2, 3, 4].map((step) => `export const ${topic}Step${step} = compute("${topic}", ${step});\n`).join("");

/** Real git repositories in a scratch folder, and transcripts of sessions in them. */
export class ScratchPlaces {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "backstory-places-")));
  readonly store = this.at("store");
  /** The tests' name for each session, by its id. */
  private readonly names = new Map<string, string>();

  at(path: string) {
    return join(this.home, path);
  }

  git(folder: string, ...args: string[]) {
    const settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const env = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: "1" };
    const options = { cwd: this.at(folder), env, encoding: "utf8", stdio: "pipe" } as const;
    return execFileSync("git", [...settings, ...args], options).trim();
  }

  write(folder: string, files: Files) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(this.at(`${folder}/${name}`)), { recursive: true });
      writeFileSync(this.at(`${folder}/${name}`), text);
    }
  }

  commit(folder: string, files: Files) {
    this.write(folder, files);
    this.git(folder, "add", "-A");
    this.git(folder, "commit", "-m", `Change ${folder}`);
    return this.git(folder, "rev-parse", "HEAD");
  }

  repository(folder: string, files: Files, remote?: string) {
    this.git(".", "init", "-b", "main", folder);
    if (remote) this.git(folder, "remote", "add", "origin", remote);
    return this.commit(folder, files);
  }

  remove(path = ".") {
    rmSync(this.at(path), { recursive: true });
  }

  /** A session that started in `cwd` and wrote these files. Paths are below the scratch folder, or on drive C. */
  session(name: string, cwd: string, files: Files = {}, recorded: Recorded = {}) {
    const absolute = (path: string) => (/^c:/i.test(path) ? path : this.at(path));
    const written = Object.entries(files).map(([path, text]) => [absolute(path), text]);
    const transcript = (recorded.gitRoot ? copilotSession : codexSession)(
      this.names.size,
      absolute(cwd),
      written,
      recorded,
    );
    this.names.set(transcript.id, name);
    transcript.save(this.at("home"));
  }

  /** Asks as a new process in the folder "shop" would. */
  async ask<T>(question: (context: Context) => T | Promise<T>, options: ServiceOptions = {}, folders?: string[]) {
    const all = { store: this.store, workspace: [this.at("shop")], archive: false, ...options };
    const engine = await inHome(this.at("home"), this.store, () => new Engine(all));
    try {
      return await engine.answer(question, { about: { folders: folders ?? all.workspace } });
    } finally {
      await engine.close();
    }
  }

  sessionsIn(folder = "shop", options: ServiceOptions = {}) {
    const workspace = [/^c:/i.test(folder) ? folder : this.at(folder)];
    return this.ask(({ catalog }) => this.namesOf(catalog.select({ workspace })), { workspace, ...options });
  }

  /** The sessions that wrote the recorded paths which mean this one. */
  writersOf(path: string, options: ServiceOptions = {}) {
    return this.ask(async ({ index, places, catalog }) => {
      const paths = places.recordedPathsOf(/^c:/i.test(path) ? path : this.at(path));
      return this.namesOf(index.accesses.ofPaths(paths).map(({ session }) => catalog.at(session)));
    }, options);
  }

  /** Each session's repository, by the session's name. */
  async repositories(filter = {}) {
    const entries = await this.ask(({ catalog }) => catalog.select(filter));
    return Object.fromEntries(entries.map(({ session }) => [this.names.get(session.id), session.repository]));
  }

  private namesOf(entries) {
    return entries.map(({ session }) => this.names.get(session.id)).sort();
  }
}

interface Recorded {
  remote?: string;
  commit?: string;
  /** With the repository's name. */
  gitRoot?: string;
  repository?: string;
  /** Scripts that it ran first, each with its output. */
  ran?: [script: string, output?: string, exitCode?: number][];
}

function codexSession(number: number, cwd: string, files: string[][], { remote, commit, ran = [] }: Recorded) {
  const rollout = new Rollout(number, { cwd, git: { repository_url: remote, commit_hash: commit } });
  rollout.turn(cwd).prompt("Work");
  const result = (output: string, exitCode: number) =>
    `Exit code: ${exitCode}\nWall time: 0.1 seconds\nOutput:\n${output}`;
  for (const [at, [command, output = "", exitCode = 0]] of ran.entries()) {
    rollout.call(`run${at}`, "shell_command", { command, workdir: cwd }).output(`run${at}`, result(output, exitCode));
  }
  for (const [at, [path, text]] of files.entries()) {
    const patch = `*** Begin Patch\n*** Add File: ${path}\n+${text.trimEnd().replaceAll("\n", "\n+")}\n*** End Patch\n`;
    rollout.call(`add${at}`, "apply_patch", patch).output(`add${at}`, result("Success.", 0));
  }
  return rollout;
}

function copilotSession(number: number, cwd: string, files: string[][], { gitRoot, repository }: Recorded) {
  const log = new EventLog(`session ${number}`, { context: { cwd, gitRoot, repository } }).prompt("Work");
  for (const [path, file_text] of files) log.call("create", { path, file_text });
  return log;
}
