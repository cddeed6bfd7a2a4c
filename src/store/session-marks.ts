import fs from "node:fs";
import path from "node:path";
import { messageOf, UserError } from "../model/errors";
import { replaceJsonFile } from "./replace-file";
import { sha256 } from "./sha256";

const VERSION = 1;

interface Marks<Value> {
  bySession: Map<string, Value>;
  /** What could not be used, each beginning with its file. */
  problems: string[];
}

const fileNameOf = (sessionId: string) => `${sha256(sessionId).slice(0, 32)}.json`;

/**
 * One thing that the user says about sessions, in a folder outside the index. Each session has a file of its own, so
 * processes need no lock and lose nothing of each other's, and damage costs one mark.
 */
class MarkFolder<Value> {
  constructor(
    private readonly folder: string,
    private readonly isValue: (value: unknown) => value is Value,
  ) {}

  /** Changes when a mark does. */
  stamp(): number | undefined {
    return fs.existsSync(this.folder) ? fs.statSync(this.folder).mtimeMs : undefined;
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
        noting(file, () => marks.bySession.set(...this.read(file)));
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
      if (fs.existsSync(file) && (error as NodeJS.ErrnoException).code !== "ENOENT") {
        throw new UserError(`${file} is left as it is: ${messageOf(error)}. Move it away to start afresh.`);
      }
    }
    if (value === undefined) fs.rmSync(file, { force: true });
    else replaceJsonFile(file, { version: VERSION, sessionId, value });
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
