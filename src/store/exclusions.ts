import fs from "node:fs";
import path from "node:path";
import { pathBelow } from "../model/paths";
import type { SourceMeta } from "../model/source";
import { replaceJsonFile } from "./replace-file";
import { sha256 } from "./sha256";

/** What the user wants in neither the index nor the archive. It is in the store, so that every process heeds it. */
export class Exclusions {
  private readonly projectsFile: string;

  constructor(private readonly store: string) {
    this.projectsFile = path.join(store, "excluded-v1.json");
  }

  forget(sessionId: string): void {
    replaceJsonFile(this.markOf(sessionId), { version: 1 });
  }

  /** The file's name says it all, so no damage to its content brings a session back. */
  isForgotten(sessionId: string): boolean {
    return fs.existsSync(this.markOf(sessionId));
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

  setProjects(projects: readonly string[]): void {
    replaceJsonFile(this.projectsFile, { version: 1, projects });
  }

  /** For a short while: it reads the projects once. */
  test(): (meta: Pick<SourceMeta, "sessionId" | "cwd" | "gitRoot">) => boolean {
    const projects = this.projects();
    return ({ sessionId, cwd, gitRoot }) =>
      (sessionId !== undefined && this.isForgotten(sessionId)) ||
      projects.some((project) => [cwd, gitRoot].some((folder) => folder && pathBelow(project, folder) !== undefined));
  }

  private markOf(sessionId: string): string {
    return path.join(this.store, "forgotten", `${sha256(sessionId).slice(0, 32)}.json`);
  }
}
