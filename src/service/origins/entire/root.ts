// Where the repository lay on the machine that a session ran on. Entire does not record it.
import type { Recorded } from "../../../agents/recorder";
import { entryOf } from "../../../model/collections";
import { isAbsolutePath, isWindowsPath, parentOf, pathBelow, slashed } from "../../../model/paths";

/** Files of the repository, by their paths from its root. */
export class Names {
  private readonly exact: Set<string>;
  private anyCase?: Set<string>;

  constructor(names: Iterable<string>) {
    this.exact = new Set(names);
  }

  /** The folder below which this `slashed` path is one of them. "docs/README.md" is a better fit than "README.md". */
  rootOf(path: string): string | undefined {
    const has = (name: string) =>
      isWindowsPath(path)
        ? (this.anyCase ??= new Set([...this.exact].map((one) => one.toLowerCase()))).has(name.toLowerCase())
        : this.exact.has(name);
    for (let at = path.indexOf("/", 1); at >= 0; at = path.indexOf("/", at + 1)) {
      if (has(path.slice(at + 1))) return path.slice(0, at);
    }
    return undefined;
  }
}

interface Evidence {
  /** The files that the session's commits changed. */
  touched: Names;
  /** The files that the repository has now. */
  tracked: Names;
  cwd: string | undefined;
  recorded: readonly Recorded[];
}

interface Candidate {
  root: string;
  /** Of the session's files that fit below it: those that it wrote and that were committed, those committed, and all. */
  written: number;
  touched: number;
  all: number;
}

const LONGEST_PATH = 4096;

export const mayBeRoot = (folder: string): boolean =>
  isAbsolutePath(folder) && folder.length <= LONGEST_PATH && parentOf(slashed(folder)) !== undefined;

/** Each file that a call named, and whether one wrote it. */
function filesNamed(recorded: readonly Recorded[]): Map<string, boolean> {
  const files = new Map<string, boolean>();
  for (const { event } of recorded) {
    for (const { path, operation } of event.kind === "tool" ? event.files : []) {
      if (mayBeRoot(path)) files.set(slashed(path), operation === "write" || files.get(slashed(path)) === true);
    }
  }
  return files;
}

function candidatesOf({ touched, tracked, recorded }: Evidence): Candidate[] {
  const candidates = new Map<string, Candidate>();
  for (const [path, isWritten] of filesNamed(recorded)) {
    const byCommit = touched.rootOf(path);
    const byTree = tracked.rootOf(path);
    const root = byCommit !== undefined && byCommit.length <= (byTree ?? byCommit).length ? byCommit : byTree;
    if (root === undefined || !mayBeRoot(root)) continue;
    const candidate = entryOf(candidates, root, () => ({ root, written: 0, touched: 0, all: 0 }));
    candidate.all++;
    if (root === byCommit) candidate.touched++;
    if (root === byCommit && isWritten) candidate.written++;
  }
  return [...candidates.values()].sort((a, b) => b.written - a.written || b.touched - a.touched || b.all - a.all);
}

/** Undefined if no file that the session named tells. */
export function recordedRoot(evidence: Evidence): string | undefined {
  const { cwd } = evidence;
  const candidates = candidatesOf(evidence);
  const holdsStart = ({ root }: Candidate) => cwd === undefined || pathBelow(root, cwd) !== undefined;
  // Another project has a README.md too, so a folder that the session did not start in needs a commit's word.
  const best =
    candidates.find((one) => one.written > 0 && holdsStart(one)) ??
    candidates.find((one) => one.written > 0) ??
    candidates.find(holdsStart) ??
    candidates.find((one) => one.touched > 0);
  return best?.root;
}
