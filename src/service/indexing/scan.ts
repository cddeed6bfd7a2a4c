// Lists the transcripts in folders, with one `stat` each. No transcript is opened here.
import fs from "node:fs";
import path from "node:path";
import type { Agent, Machine } from "../../agents/agent";
import { AGENTS, readerNamed } from "../../agents/agents";
import { entryOf } from "../../model/collections";
import { messageOf } from "../../model/errors";
import { keyOf } from "../../model/indexed";
import type { ListedFolder, Unreadable } from "../../store/listed-folders";
import { whereItWas } from "../../store/real-path";

export interface TranscriptFolder {
  path: string;
  /** Absent for a folder that the user named: any file in it may be any agent's. */
  agent?: Agent;
}

/** A transcript folder by its real path. */
export interface Root extends TranscriptFolder {
  /** Made from its path and agent, so it is the same in every process and in an index that was started anew. */
  id: number;
  exists: boolean;
  /** Why its real path could not be found. */
  problem?: string;
}

export interface FoundFile {
  path: string;
  /** Absent until its content has told. */
  format?: string;
  /** Changes when it, or one of its side files, does. */
  stamp: string;
  /** Absent for a file that is not on the disk. */
  inode?: number;
  size: number;
  modifiedMs: number;
  /** Of a file of another origin: what its carrier needs to open it. */
  address?: string;
  /** The folder of the archived copy that is read in its place. */
  copy?: string;
  /** The folder of the copy that has this session's part of a shared file, which the disk has lost. */
  excerptsFrom?: string;
  /** The file as it is on the disk, where the archive adds to it or takes its place. It is watched and archived. */
  original?: FoundFile;
  /** The folders of the copies that were made while it was at another path. */
  movedFrom?: string[];
}

export interface Scan {
  files: Map<string, FoundFile>;
  folders: (Root & { files: string[] })[];
  /** The folders whose names were listed. */
  listed: ListedFolder[];
  /** Folders and files that are there but could not be looked at. What the index holds of them stays. */
  unreadable: Unreadable[];
}

/** What one folder holds. */
export interface Contents {
  files: string[];
  folders: Pick<ListedFolder, "path" | "prefix">[];
}

/** Some file systems keep times to two seconds, so a folder that changed this lately can change again unseen. */
const COARSEST_TIME_MS = 2500;

const CANDIDATE = /\.(?:jsonl?|ndjson|zst|db|vscdb|sqlite)$/i;
const NEVER_ENTERED = /(?:^|\/)(?:node_modules|\.git)$/;

export const mayEnter = (agent: Agent | undefined, relative: string): boolean =>
  !NEVER_ENTERED.test(relative) && agent?.enters?.(relative) !== false;

export const mayHold = (agent: Agent | undefined, relative: string): boolean =>
  agent ? agent.formats.some((format) => format.owns(relative)) : CANDIDATE.test(relative);

export function transcriptFolders(machine: Machine, named: readonly string[]): TranscriptFolder[] {
  const own = AGENTS.flatMap((agent) =>
    [...new Set(agent.folders(machine))].map((folder) => ({ path: folder, agent })),
  );
  return [...own, ...[...new Set(named)].map((folder) => ({ path: folder }))];
}

const isMissing = (error: unknown) => ["ENOENT", "ENOTDIR", "ELOOP"].includes((error as { code?: string }).code ?? "");

export function resolveFolder({ path: given, agent }: TranscriptFolder): Root {
  const at = (real: string) => ({ id: keyOf(`${agent?.id ?? ""} ${real}`), path: real, agent });
  try {
    if (fs.statSync(given, { throwIfNoEntry: false })) return { ...at(fs.realpathSync.native(given)), exists: true };
  } catch (error) {
    if (!isMissing(error)) return { ...at(whereItWas(given)), exists: false, problem: messageOf(error) };
  }
  return { ...at(whereItWas(given)), exists: false };
}

export const stampOf = (stats: fs.Stats): string => [stats.ino, stats.size, stats.mtimeMs].join(":");
/** A transcript's stamp without those of its side files. */
export const ownStamp = (stamp: string): string => stamp.split(" ", 1)[0] ?? "";

/** A side file that is not named after its transcript serves others too. */
const isSharedSide = (side: string, transcript: string) => !side.includes(path.parse(transcript).name);

/** One look at the disk. What it finds gathers in `scan`. */
export class Scanner {
  readonly scan: Scan;
  private readonly sharedStats = new Map<string, fs.Stats | undefined>();

  /** `lastFormatOf` gives the format that a file's content had when it was last read. */
  constructor(
    roots: readonly Root[],
    private readonly lastFormatOf: (file: string) => string | undefined,
  ) {
    const folders = roots.map((root) => ({ ...root, files: [] }));
    this.scan = { files: new Map(), folders, listed: [], unreadable: [] };
  }

  /** Lists every folder, and pauses after each. */
  *walkAll(): Generator<void> {
    for (const root of this.scan.folders) {
      // Two of an agent's folders can be the same one.
      if (this.rootWith(root.id) !== root) continue;
      if (root.exists) yield* this.walk(root.id, [{ path: root.path, prefix: "" }], () => false);
      if (root.problem === undefined) continue;
      const unreadable = [{ path: root.path, why: root.problem }];
      this.scan.unreadable.push(...unreadable);
      this.scan.listed.push({ root: root.id, path: root.path, prefix: "", sharedFiles: [], activeMs: 0, unreadable });
    }
  }

  /** Lists these folders and all below them. It goes by real paths, so that a link neither repeats a folder nor loops. */
  *walk(root: number, tops: Contents["folders"], isKnown: (folder: string) => boolean): Generator<void> {
    const entered = new Set<string>();
    const waiting = [...tops];
    for (const folder of waiting) {
      if (entered.has(folder.path) || isKnown(folder.path)) continue;
      entered.add(folder.path);
      for (const inner of this.list({ root, ...folder })?.folders ?? []) waiting.push(inner);
      yield;
    }
  }

  /** Whether listing this folder again would find the same names, and the same shared side files. */
  isUnchanged({ path: folder, stamp, sharedFiles }: ListedFolder): boolean {
    const stats = stamp === undefined ? undefined : this.stat(folder);
    return stats !== undefined && stamp === this.folderStamp(stats, sharedFiles);
  }

  /** Lists one folder. Undefined if it is gone. */
  list({ root, path: folder, prefix }: Pick<ListedFolder, "root" | "path" | "prefix">): Contents | undefined {
    const { unreadable, listed } = this.scan;
    const problemsBefore = unreadable.length;
    const listedAt = Date.now();
    // Before the names, so that a change in between shows at the next look.
    const stats = this.stat(folder);
    if (!stats && unreadable.length === problemsBefore) return undefined;
    const entries =
      (stats?.isDirectory() && this.attempt(folder, () => fs.readdirSync(folder, { withFileTypes: true }))) || [];
    const { files, folders } = this.sort(root, folder, prefix, entries);
    // A transcript "folder" may be a single file.
    if (stats?.isFile()) files.push(folder);

    const names = new Set(entries.map(({ name }) => name));
    const shared = new Set<string>();
    const found = files.flatMap((file) => this.add(root, file, prefix, names, shared) ?? []);
    const sharedFiles = [...shared];
    // What a link leads to can change while the folder does not.
    const isSettled =
      stats !== undefined &&
      Math.max(stats.mtimeMs, stats.ctimeMs) < listedAt - COARSEST_TIME_MS &&
      unreadable.length === problemsBefore &&
      !entries.some((entry) => entry.isSymbolicLink());
    listed.push({
      root,
      path: folder,
      prefix,
      stamp: isSettled ? this.folderStamp(stats, sharedFiles) : undefined,
      sharedFiles,
      activeMs: found.reduce((latest, file) => Math.max(latest, file.modifiedMs), stats?.mtimeMs ?? 0),
      unreadable: unreadable.slice(problemsBefore),
    });
    return { files: found.map((file) => file.path), folders };
  }

  /** Looks at one file of a listed folder. Undefined if it is gone, is no transcript, or has been replaced by another. */
  addFile({ root, prefix }: ListedFolder, file: string): FoundFile | undefined {
    return this.add(root, file, prefix);
  }

  private rootWith(id: number): Scan["folders"][number] {
    const root = this.scan.folders.find((folder) => folder.id === id);
    if (!root) throw new Error(`No transcript folder has the id ${String(id)}.`);
    return root;
  }

  /** Tells the files from the folders that may hold transcripts. */
  private sort(root: number, folder: string, prefix: string, entries: readonly fs.Dirent[]): Contents {
    const { agent } = this.rootWith(root);
    const contents: Contents = { files: [], folders: [] };
    const stem = folder.endsWith(path.sep) ? folder : folder + path.sep;
    for (const entry of entries) {
      const full = stem + entry.name;
      const isLink = entry.isSymbolicLink();
      if (!(isLink ? this.stat(full) : entry)?.isDirectory()) contents.files.push(full);
      else if (mayEnter(agent, prefix + entry.name)) {
        const real = isLink ? this.attempt(full, () => fs.realpathSync.native(full)) : full;
        if (real !== undefined) contents.folders.push({ path: real, prefix: `${prefix}${entry.name}/` });
      }
    }
    return contents;
  }

  /** `names` are those beside the file, if they are known. Its shared side files are added to `shared`. */
  private add(rootId: number, file: string, prefix: string, names?: Set<string>, shared?: Set<string>) {
    const root = this.rootWith(rootId);
    const relative = prefix + path.basename(file);
    const format = root.agent?.formats.find((candidate) => candidate.owns(relative));
    if (root.agent ? !format : !CANDIDATE.test(file)) return undefined;

    // The names say which files beside it exist, which saves a stat for each that does not.
    const beside = path.dirname(file) + path.sep;
    const isAbsent = (other: string) =>
      names !== undefined &&
      other.startsWith(beside) &&
      !names.has(other.slice(beside.length).split(path.sep, 1)[0] ?? "");
    const successor = format?.replacedBy?.(file);
    if (successor !== undefined && !isAbsent(successor) && this.stat(successor)) return undefined;
    const stats = this.stat(file);
    if (!stats || stats.isDirectory()) return undefined;

    const stamps = [stampOf(stats)];
    for (const side of (format ?? readerNamed(this.lastFormatOf(file))?.format)?.sideFiles?.(file) ?? []) {
      const isShared = isSharedSide(side, file);
      if (isShared) shared?.add(side);
      const sideStats = isShared ? this.sharedStat(side) : isAbsent(side) ? undefined : this.stat(side);
      if (sideStats) stamps.push(stampOf(sideStats));
    }
    root.files.push(file);
    // Of two transcript folders that hold a file, the first says what it is.
    return entryOf(this.scan.files, file, () => {
      const { ino: inode, size, mtimeMs: modifiedMs } = stats;
      return { path: file, format: format?.name, stamp: stamps.join(" "), inode, size, modifiedMs };
    });
  }

  /** A tool that copies files may set a folder's modification time back, but it cannot set `ctime`. */
  private folderStamp(stats: fs.Stats, sharedFiles: readonly string[]): string {
    let stamp = `${String(stats.mtimeMs)}:${String(stats.ctimeMs)}:${String(stats.ino)}`;
    for (const file of sharedFiles) {
      const shared = this.sharedStat(file);
      stamp += ` ${shared ? stampOf(shared) : ""}`;
    }
    return stamp;
  }

  private sharedStat(file: string): fs.Stats | undefined {
    if (!this.sharedStats.has(file)) this.sharedStats.set(file, this.stat(file));
    return this.sharedStats.get(file);
  }

  private stat(file: string): fs.Stats | undefined {
    return this.attempt(file, () => fs.statSync(file, { throwIfNoEntry: false }));
  }

  private attempt<T>(file: string, look: () => T): T | undefined {
    try {
      return look();
    } catch (error) {
      if (!isMissing(error)) this.scan.unreadable.push({ path: file, why: messageOf(error) });
      return undefined;
    }
  }
}

/** All transcripts in these folders, at once. */
export function scanFolders(folders: readonly TranscriptFolder[]): Scan {
  const scanner = new Scanner(folders.map(resolveFolder), () => undefined);
  Array.from(scanner.walkAll());
  return scanner.scan;
}
