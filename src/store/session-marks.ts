import fs from "node:fs";
import path from "node:path";
import { messageOf, UserError } from "../model/errors";
import { namesIn, removeFile, replaceJsonFile } from "./replace-file";
import { sha256 } from "./sha256";

const VERSION = 1;
const HASH_DIGITS = 32;

interface Marks<Value> {
  bySession: Map<string, Value>;
  /** What could not be used, each beginning with its file. */
  problems: string[];
}

/** A mark that could not be deleted, because a program had it open, was emptied. */
const isRemoved = (file: string) => !fs.statSync(file, { throwIfNoEntry: false })?.size;

/** The same in each folder that has a file for each session. */
export const hashOfId = (sessionId: string): string => sha256(sessionId).slice(0, HASH_DIGITS);
export const fileNameOf = (sessionId: string): string => `${hashOfId(sessionId)}.json`;

/**
 * One thing that the user says about sessions, in a folder outside the index. Each session has a file of its own, so
 * processes need no lock and lose nothing of each other's, and damage costs one mark.
 */
export class MarkFolder<Value> {
  constructor(
    private readonly folder: string,
    readonly isValue: (value: unknown) => value is Value,
  ) {}

  /** Changes when a mark does. */
  stamp(): number | undefined {
    return fs.existsSync(this.folder) ? fs.statSync(this.folder).mtimeMs : undefined;
  }

  /** Also if its file is damaged. */
  has(sessionId: string): boolean {
    return !isRemoved(path.join(this.folder, fileNameOf(sessionId)));
  }

  /** When a mark was last set. Undefined if there is none. */
  timeOf(sessionId: string): number | undefined {
    return this.has(sessionId) ? fs.statSync(path.join(this.folder, fileNameOf(sessionId))).mtimeMs : undefined;
  }

  all(): Marks<Value> {
    const marks: Marks<Value> = { bySession: new Map(), problems: [] };
    const noting = (file: string, read: () => void) => {
      try {
        if (fs.existsSync(file)) read();
      } catch (error) {
        marks.problems.push(`${file}: ${messageOf(error)}`);
      }
    };
    noting(this.folder, () => {
      for (const name of fs.readdirSync(this.folder).filter((entry) => entry.endsWith(".json"))) {
        const file = path.join(this.folder, name);
        noting(file, () => isRemoved(file) || marks.bySession.set(...this.read(file)));
      }
    });
    return marks;
  }

  /** No value removes the mark. A file that this release cannot read is left as it is. */
  set(sessionId: string, value: Value | undefined): void {
    const file = path.join(this.folder, fileNameOf(sessionId));
    try {
      this.read(file);
    } catch (error) {
      if (!isRemoved(file) && (error as NodeJS.ErrnoException).code !== "ENOENT") {
        throw new UserError(`${file} is left as it is: ${messageOf(error)}. Move it away to start afresh.`);
      }
    }
    if (value !== undefined) replaceJsonFile(file, { version: VERSION, sessionId, value });
    else if (!isRemoved(file)) this.remove(file);
  }

  /** Removes the marks with these file names, with their drafts and the copies that a sync tool made, sound or not. */
  purge(fileNames: readonly string[]): void {
    const hashOf = (name: string) => name.slice(0, HASH_DIGITS);
    const hashes = new Set(fileNames.map(hashOf));
    for (const name of namesIn(this.folder)) if (hashes.has(hashOf(name))) this.remove(path.join(this.folder, name));
  }

  private remove(file: string): void {
    if (!removeFile(file)) throw new UserError(`${file} cannot be removed. Close the program that has it open.`);
    // Emptying a file does not change its folder's time, by which other processes see a change.
    if (fs.existsSync(file)) fs.utimesSync(this.folder, new Date(), new Date());
  }

  private read(file: string): [sessionId: string, value: Value] {
    const text = new TextDecoder().decode(fs.readFileSync(file));
    let fields: Record<string, unknown>;
    try {
      fields = { ...(JSON.parse(text) as object) };
    } catch {
      throw new Error("it is damaged");
    }
    const { version, sessionId, value } = fields;
    if (typeof version === "number" && version > VERSION) throw new Error("a newer Backstory wrote it");
    if (version !== VERSION || typeof sessionId !== "string" || !this.isValue(value)) throw new Error("it is damaged");
    // A copy, such as a sync tool leaves, would bring back a mark that was changed or removed.
    if (fileNameOf(sessionId) !== path.basename(file)) throw new Error("it is not this session's file");
    return [sessionId, value];
  }
}

/** The names and pins that the user gave to sessions. */
export class SessionMarks {
  readonly names: MarkFolder<string>;
  readonly pins: MarkFolder<true>;

  constructor(store: string) {
    const isName = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";
    this.names = new MarkFolder(path.join(store, "names"), isName);
    this.pins = new MarkFolder(path.join(store, "pins"), (value) => value === true);
  }

  stamp(): string {
    return [this.names.stamp(), this.pins.stamp()].join();
  }

  problems(): string[] {
    return [...this.names.all().problems, ...this.pins.all().problems];
  }
}
