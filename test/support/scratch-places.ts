import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { baseName, pathBelow } from "../../src/model/paths";
import { Git } from "../../src/repository/git";
import { Places } from "../../src/service/places/places";
import type { RecordedPath, Records, SessionOrigin } from "../../src/service/places/records";

type Files = Record<string, string>;

/** Source text that no other topic shares a line with. */
export const source = (topic: string) =>
  [1, 2, 3, 4].map((step) => `export const ${topic}Step${step} = compute("${topic}", ${step});\n`).join("");

/** Real git repositories in a scratch folder, and an index held in memory. */
export class ScratchPlaces implements Records {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "backstory-places-")));
  readonly store = this.at("store");
  textReads = 0;
  private readonly sessions: SessionOrigin[] = [];
  private readonly paths: (RecordedPath & { texts: string[]; writers: string[] })[] = [];
  private readonly verdicts = new Map<string, string>();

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
  session(id: string, cwd: string, files: Files = {}, recorded: Partial<SessionOrigin> = {}) {
    const absolute = (path: string) => (/^c:/i.test(path) ? path : this.at(path));
    this.sessions.push({ id, cwd: absolute(cwd), ...recorded });
    for (const [name, text] of Object.entries(files)) {
      const path = absolute(name);
      const known = this.paths.find((one) => one.path === path);
      if (!known) this.paths.push({ id: this.paths.length, path, texts: [text], writers: [id] });
      known?.texts.push(text);
      known?.writers.push(id);
    }
  }

  /** As a new process would see things. */
  open(workspace = "shop", runGit = true) {
    return new Places(this, new Git({ allowed: runGit }), { store: this.store, workspace: [this.at(workspace)] });
  }

  async sessionsIn(folder = "shop", places = this.open(folder)) {
    return [...(await places.sessionsIn([this.at(folder)]))].sort();
  }

  /** The sessions that wrote the recorded paths which mean this one. */
  async writersOf(path: string, places = this.open()) {
    const found = await places.recordedPathsOf(this.at(path));
    return found.flatMap(({ id }) => this.paths[id]?.writers ?? []).sort();
  }

  origins = () => this.sessions;
  pathsNamed = (name: string) => this.paths.filter(({ path }) => baseName(path).toLowerCase() === name.toLowerCase());
  pathsUnder = (folder: string) => this.paths.filter(({ path }) => pathBelow(folder, path) !== undefined);
  writersUnder = (folder: string) => this.pathsUnder(folder).flatMap(({ writers }) => writers);
  cached = (key: string) => this.verdicts.get(key);
  cache = (key: string, value: string) => void this.verdicts.set(key, value);

  recordedTexts({ id }: RecordedPath, most: number) {
    this.textReads++;
    return this.paths[id]?.texts.slice(0, most) ?? [];
  }
}
