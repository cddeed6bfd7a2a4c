// What the values of an inline script stand for, and what its calls do to files.
import type { FileChange, Replacement } from "../../../model/changes";
import type { FileTouch } from "../../../model/events";
import { written } from "../effect";
import type { Language } from "./tokens";

/** The text of a file that the script read, with what it has done to that text since. */
interface FileText {
  type: "read";
  path: string;
  /** How often the script had written the file by then. */
  version: number;
  replacements: Replacement[];
  appended: string;
}

interface Handle {
  type: "handle";
  path: string;
  /** If it was opened for writing. */
  write?: Write;
}

/** Undefined where only the running script knows. */
export type Value = string | number | FileText | Handle | { type: "path"; path: string } | undefined;

interface Write {
  path: string;
  appends: boolean;
  version: number;
  value: Value;
}

/** `a = a + a` doubles a text each time. */
const LONGEST_TEXT = 2 ** 20;
const MOST_REPLACEMENTS = 200;

const pathOf = (value: Value) =>
  typeof value === "string" ? value : typeof value === "object" && value.type === "path" ? value.path : undefined;
const isFileText = (value: Value): value is FileText => typeof value === "object" && value.type === "read";

export function concatenated(left: Value, right: Value): Value {
  if (left === "") return right;
  if (typeof right !== "string") return undefined;
  const text = isFileText(left) ? left.appended : left;
  if (typeof text !== "string" || text.length + right.length > LONGEST_TEXT) return undefined;
  return isFileText(left) ? { ...left, appended: text + right } : text + right;
}

export function joined(parts: readonly Value[]): Value {
  const paths = parts.map(pathOf);
  const isPlain = paths.every(
    (path, at) => path !== undefined && path.length < 4096 && (at === 0 || !path.startsWith("/")),
  );
  return isPlain ? { type: "path", path: paths.join("/") } : undefined;
}

/** For a file that is used in a way that is not followed. */
export function loseTrackOf(value: Value): void {
  if (typeof value === "object" && value.type === "handle" && value.write) value.write.value = undefined;
}

const PERL_MODES = new Map<Value, string>([
  [">", "w"],
  [">>", "a"],
]);

export class Files {
  private readonly writes: Write[] = [];
  private readonly versions = new Map<string, number>();
  private readonly readPaths = new Set<string>();

  constructor(private readonly language: Language) {}

  get touches(): FileTouch[] {
    return this.writes.map((write) => ({ path: write.path, operation: "write", change: this.changeOf(write) }));
  }

  /** `name` is the function's, with those of the modules before it. */
  callFunction(name: string, args: Value[], mode: Value): Value {
    const [first, second, third] = args;
    if (/^(?:pathlib\.)?Path$|^(?:os\.)?path\.join$|^File\.join$/.test(name)) return joined(args);
    if (name === "open" && this.language === "perl") {
      loseTrackOf(this.open(third, PERL_MODES.get(second) ?? "r"));
      return undefined;
    }
    if (/^(?:io\.|codecs\.|File\.)?open$/.test(name)) return this.open(first, args.length > 1 ? second : mode);
    if (/(?:^|\.)readFile(?:Sync)?$|^File\.read$/.test(name)) return this.read(pathOf(first));
    const [isWrite, appends] = /(?:^|\.)(?:write|(append))File(?:Sync)?$|^(?:File|Bun)\.write$/.exec(name) ?? [];
    // Options may ask for another mode. An encoding does not.
    if (isWrite)
      this.write(
        pathOf(first),
        appends !== undefined,
        args.length < 3 || typeof third === "string" ? second : undefined,
      );
    else args.forEach(loseTrackOf);
    return undefined;
  }

  callMethod(receiver: Value, name: string, args: Value[], mode: Value): Value {
    if (typeof receiver !== "object") return undefined;
    if (receiver.type === "read") return name === "toString" ? receiver : this.replaced(receiver, name, args);
    if (receiver.type === "path") {
      if (name === "read_text") return this.read(receiver.path);
      if (name === "open") return this.open(receiver, args.length > 0 ? args[0] : mode);
      if (name === "write_text" || name === "write_bytes") this.write(receiver.path, false, args[0]);
    } else if (!receiver.write) {
      return name === "read" && args.length === 0 ? this.read(receiver.path) : undefined;
    } else if (name === "write") receiver.write.value = concatenated(receiver.write.value, args[0]);
    else if (name !== "close") loseTrackOf(receiver);
    return undefined;
  }

  private replaced(text: FileText, name: string, args: Value[]): Value {
    const [oldText, newText, count] = args;
    if (!/^(?:replace|replaceAll|g?sub)$/.test(name) || typeof oldText !== "string" || typeof newText !== "string")
      return undefined;
    const isPython = this.language === "python";
    // Elsewhere, these stand for what was matched.
    const isLiteral = isPython || !(this.language === "node" ? /\$[$&`']/ : /\\/).test(newText);
    const isPlain = isLiteral && oldText !== "" && (args.length === 2 || count === 1);
    if (!isPlain || text.appended !== "" || text.replacements.length >= MOST_REPLACEMENTS) return undefined;
    const all = isPython ? count === undefined : name === "replaceAll" || name === "gsub";
    return { ...text, replacements: [...text.replacements, { oldText, newText, all }] };
  }

  private open(file: Value, mode: Value): Value {
    const path = pathOf(file);
    if (path === undefined || typeof mode !== "string") return undefined;
    if (/^[wax]/.test(mode)) return { type: "handle", path, write: this.write(path, mode.startsWith("a"), "") };
    this.readPaths.add(path);
    return { type: "handle", path };
  }

  private read(path: string | undefined): Value {
    if (path === undefined) return undefined;
    this.readPaths.add(path);
    return { type: "read", path, version: this.versions.get(path) ?? 0, replacements: [], appended: "" };
  }

  private write(path: string | undefined, appends: boolean, value: Value): Write | undefined {
    if (!path) return undefined;
    const write = { path, appends, value, version: this.versions.get(path) ?? 0 };
    this.versions.set(path, write.version + 1);
    this.writes.push(write);
    return write;
  }

  private changeOf({ path, appends, version, value }: Write): FileChange {
    if (typeof value === "string") return written(appends, value);
    if (!appends && isFileText(value) && value.path === path && value.version === version) {
      const { replacements, appended } = value;
      if (appended === "") return { kind: "update", replacements };
      if (replacements.length === 0) return written(true, appended);
    }
    return !appends && this.readPaths.has(path) ? { kind: "update" } : written(appends, undefined);
  }
}
