import fs from "node:fs";
import path from "node:path";
import { entryOf } from "../model/collections";
import { pathBelow } from "../model/paths";
import type { SourceMeta } from "../model/source";
import { whereItWas } from "./real-path";
import { namesIn, replaceFile, replaceJsonFile } from "./replace-file";
import { fileNameOf } from "./session-marks";
import { sha256 } from "./sha256";

/** A recorded path is untrusted, and on Windows a look at a share would contact its host. */
const isLocal = (folder: string) => path.isAbsolute(folder) && !/^[\\/]{2}/.test(folder);

/** A folder as it is spelled, and where its links lead. */
const spellingsOf = (folder: string) => (isLocal(folder) ? [...new Set([folder, whereItWas(folder)])] : [folder]);

const holds = (projectSpellings: readonly string[], folder: string) =>
  spellingsOf(folder).some((spelling) =>
    projectSpellings.some((project) => pathBelow(project, spelling) !== undefined),
  );

const digestOf = (names: readonly string[]) => sha256(names.join());

/** What the user wants in neither the index nor the archive. It is in the store, so that every process heeds it. */
export class Exclusions {
  private readonly projectsFile: string;
  private readonly forgottenFolder: string;
  private readonly purgedFile: string;

  constructor(store: string) {
    this.projectsFile = path.join(store, "excluded-v1.json");
    this.forgottenFolder = path.join(store, "forgotten");
    this.purgedFile = path.join(store, "purged-v1.txt");
  }

  forget(sessionId: string): void {
    replaceJsonFile(this.markOf(sessionId), { version: 1, sessionId });
  }

  /** Takes over a mark that was made elsewhere, which may not say its session's id. */
  adoptMark(name: string, sessionId: string | undefined): void {
    replaceJsonFile(path.join(this.forgottenFolder, name), { version: 1, sessionId });
  }

  /** Changes when a session is forgotten. */
  forgottenStamp(): number | undefined {
    return fs.statSync(this.forgottenFolder, { throwIfNoEntry: false })?.mtimeMs;
  }

  /** The file's name says it all, so no damage to its content brings a session back. */
  isForgotten(sessionId: string): boolean {
    return fs.existsSync(this.markOf(sessionId));
  }

  /** The names of the forgotten sessions' marks. */
  forgottenMarks(): string[] {
    return namesIn(this.forgottenFolder)
      .filter((name) => name.endsWith(".json"))
      .sort();
  }

  /** The whole ids of forgotten sessions that begin so. The first release's marks do not say. */
  forgottenIds(prefix: string): string[] {
    const idIn = (mark: string) => /"sessionId": "([^"\\]+)"/.exec(fs.readFileSync(mark, "utf8"))?.[1] ?? [];
    const ids = this.forgottenMarks().flatMap((name) => idIn(path.join(this.forgottenFolder, name)));
    return ids.filter((id) => id.toLowerCase().startsWith(prefix.toLowerCase()));
  }

  /** Whether a purge has run to its end since the last mark was made, by whichever release. */
  isPurged(): boolean {
    const marks = this.forgottenMarks();
    if (marks.length === 0) return true;
    return fs.existsSync(this.purgedFile) && fs.readFileSync(this.purgedFile, "utf8") === digestOf(marks);
  }

  setPurged(marks: readonly string[]): void {
    replaceFile(this.purgedFile, digestOf(marks));
  }

  /** Changes when the excluded projects do. */
  stamp(): string {
    const stats = fs.statSync(this.projectsFile, { throwIfNoEntry: false });
    return [stats?.ino, stats?.size, stats?.mtimeMs].join();
  }

  /** Throws if the list is damaged, since going on would copy what it keeps out. */
  projects(): string[] {
    if (!fs.existsSync(this.projectsFile)) return [];
    try {
      const { projects } = JSON.parse(fs.readFileSync(this.projectsFile, "utf8")) as { projects: unknown[] };
      return projects.filter((project) => typeof project === "string");
    } catch (error) {
      throw new Error(`${this.projectsFile} is damaged. Delete it, and exclude the projects again.`, { cause: error });
    }
  }

  /** The excluded projects in which one of these folders lies. */
  projectsHolding(folders: readonly string[]): string[] {
    return this.projects().filter((project) => folders.some((folder) => holds(spellingsOf(project), folder)));
  }

  /** A link is listed with its target, which so stays excluded if the link goes. Returns whether the list changed. */
  changeProjects(add: readonly string[], remove: readonly string[]): boolean {
    const before = this.projects();
    const removed = new Set(remove.flatMap(spellingsOf));
    const projects = [...new Set([...before, ...add.flatMap(spellingsOf)])].filter(
      (project) => !spellingsOf(project).some((spelling) => removed.has(spelling)),
    );
    if (projects.join("\n") === before.join("\n")) return false;
    replaceJsonFile(this.projectsFile, { version: 1, projects });
    return true;
  }

  /** Tells whether a session is kept out. It reads the projects and follows each link once, so do not keep it. */
  test(): (meta: Pick<SourceMeta, "sessionId" | "cwd" | "gitRoot">) => boolean {
    const projects = this.projects().flatMap(spellingsOf);
    const known = new Map<string, boolean>();
    const isExcluded = (folder: string | undefined) =>
      projects.length > 0 && folder !== undefined && entryOf(known, folder, () => holds(projects, folder));
    return ({ sessionId, cwd, gitRoot }) =>
      (sessionId !== undefined && this.isForgotten(sessionId)) || [cwd, gitRoot].some(isExcluded);
  }

  private markOf(sessionId: string): string {
    return path.join(this.forgottenFolder, fileNameOf(sessionId));
  }
}
