import fs from "node:fs";
import path from "node:path";
import type { Agent, Machine } from "../../agents/agent";
import { AGENTS, readerNamed } from "../../agents/agents";
import { messageOf } from "../../model/errors";
import { keyOf } from "../../model/indexed";

export interface TranscriptFolder {
  path: string;
  /** Absent for a folder that the user named: any file in it may be any agent's. */
  agent?: Agent;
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
  /** The folder of the archived copy that is read in its place. */
  copy?: string;
  /** With `copy`: the file on the disk, if one is left. It may go on, so it is watched and archived like any other. */
  original?: FoundFile;
  /** The folders of the copies that were made while it was at another path. */
  movedFrom?: string[];
}

export interface EnteredFolder extends TranscriptFolder {
  /** Its path from the transcript folder, with a slash at the end; empty for that folder itself. */
  prefix: string;
}

export interface Scan {
  entered: EnteredFolder[];
  files: Map<string, FoundFile>;
  folders: (TranscriptFolder & { exists: boolean; files: string[] })[];
  /** Folders and files that are there but could not be looked at. What the index holds of them stays. */
  unreadable: { path: string; why: string }[];
}

const CANDIDATE = /\.(?:jsonl?|ndjson|zst|db|vscdb|sqlite)$/i;
const NEVER_ENTERED = /(?:^|\/)(?:node_modules|\.git)$/;

export const mayEnter = (agent: Agent | undefined, relative: string): boolean =>
  !NEVER_ENTERED.test(relative) && agent?.enters?.(relative) !== false;

export const mayHold = (agent: Agent | undefined, relative: string): boolean =>
  agent ? agent.formats.some((format) => format.owns(relative)) : CANDIDATE.test(relative);

/** Made from what the folder is, so it is the same in every process and in an index that was started anew. */
export const folderId = ({ path: folder, agent }: TranscriptFolder): number => keyOf(`${agent?.id ?? ""} ${folder}`);

export function transcriptFolders(machine: Machine, named: readonly string[]): TranscriptFolder[] {
  const own = AGENTS.flatMap((agent) =>
    [...new Set(agent.folders(machine))].map((folder) => ({ path: folder, agent })),
  );
  return [...own, ...[...new Set(named)].map((folder) => ({ path: folder }))];
}

/** The file's identity, size and time; then those of its side files. */
export const ownStamp = (stamp: string): string => stamp.split(" ", 1)[0] ?? "";
export const stampOf = (stats: fs.Stats): string => [stats.ino, stats.size, stats.mtimeMs].join(":");

const isMissing = (error: unknown) => ["ENOENT", "ENOTDIR", "ELOOP"].includes((error as { code?: string }).code ?? "");

/** The format that a file's content had when it was last read. */
type LastFormatOf = (file: string) => string | undefined;

/** The real path, also of what is gone: that is how the archive knows its files. */
export function whereItWas(folder: string): string {
  const parent = path.dirname(folder);
  try {
    // Most agents' folders are missing, and a throw for each would slow every command.
    if (fs.existsSync(folder)) return fs.realpathSync.native(folder);
  } catch {
    // One that cannot be resolved must not cost the scan of the others.
  }
  return parent === folder ? folder : path.join(whereItWas(parent), path.basename(folder));
}

class Scanner {
  readonly scan: Scan = { files: new Map(), entered: [], folders: [], unreadable: [] };

  constructor(private readonly lastFormatOf: LastFormatOf) {}

  add(folder: TranscriptFolder): void {
    const root = this.stat(folder.path) && this.attempt(folder.path, () => fs.realpathSync.native(folder.path));
    const listed = new Map<string, string>();
    if (root !== undefined) this.walk(folder, root, listed);
    const real = { ...folder, path: root ?? whereItWas(folder.path) };
    const files: string[] = [];
    for (const [file, relative] of listed) {
      const found = this.scan.files.get(file) ?? this.describe(file, relative, real, listed);
      if (!found) continue;
      this.scan.files.set(file, found);
      files.push(file);
    }
    this.scan.folders.push({ ...real, exists: root !== undefined, files });
  }

  /** Lists files by their real folders, so that a link neither repeats them nor loops. */
  private walk({ agent }: TranscriptFolder, root: string, listed: Map<string, string>): void {
    if (this.stat(root)?.isFile()) listed.set(root, path.basename(root));
    const entered = new Set([root]);
    const waiting = [{ folder: root, prefix: "" }];
    for (const { folder, prefix } of waiting) {
      this.scan.entered.push({ path: folder, agent, prefix });
      for (const entry of this.attempt(folder, () => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
        const [full, relative] = [folder + path.sep + entry.name, prefix + entry.name];
        const isLink = entry.isSymbolicLink();
        if (!(isLink ? this.stat(full) : entry)?.isDirectory()) listed.set(full, relative);
        else if (mayEnter(agent, relative)) {
          const real = isLink ? this.attempt(full, () => fs.realpathSync.native(full)) : full;
          if (real === undefined || entered.has(real)) continue;
          entered.add(real);
          waiting.push({ folder: real, prefix: `${relative}/` });
        }
      }
    }
  }

  private describe(
    file: string,
    relative: string,
    { agent, path: root }: TranscriptFolder,
    listed: Map<string, string>,
  ) {
    const format = agent?.formats.find((candidate) => candidate.owns(relative));
    if (agent ? !format : !CANDIDATE.test(file)) return undefined;
    if (listed.has(format?.replacedBy?.(file) ?? "")) return undefined;
    const stats = this.stat(file);
    if (!stats) return undefined;
    // The listing says which side files exist, which saves a stat for each that does not.
    const sides = ((format ?? readerNamed(this.lastFormatOf(file))?.format)?.sideFiles?.(file) ?? []).flatMap(
      (side) => (listed.has(side) || !side.startsWith(root + path.sep) ? this.stat(side) : undefined) ?? [],
    );
    const stamp = [stats, ...sides].map(stampOf).join(" ");
    return { path: file, format: format?.name, stamp, inode: stats.ino, size: stats.size, modifiedMs: stats.mtimeMs };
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

/** Lists the transcripts in these folders, with one `stat` each. It opens none. */
export function scanFolders(folders: readonly TranscriptFolder[], lastFormatOf: LastFormatOf = () => undefined): Scan {
  const scanner = new Scanner(lastFormatOf);
  for (const folder of folders) scanner.add(folder);
  return scanner.scan;
}
