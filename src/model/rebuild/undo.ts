// Follows a session's writes through git's index, commits and stashes, to find those that it threw away again.
import type { FileChange } from "../changes";
import { entryOf } from "../collections";
import { isSameCommit, type TreeAction } from "../git-actions";
import { pathBelow, pathKey } from "../paths";
import type { Step } from "./rebuild";

/** What became of a write that is not, or may not be, in the working tree at the session's end. */
export interface Undoing {
  command: string;
  /** It waits in a stash. */
  isStashed: boolean;
  isCertain: boolean;
  /** The index of the step that undid it. */
  step: number;
}

export interface FollowedWrite {
  path: string;
  change: FileChange;
  /** The indexes of its step, and of its file in that step. */
  step: number;
  position: number;
  turn: number;
  heldBy: "tree" | "index" | "commit";
  /** A command that may not have run would have staged or committed it. */
  mayBeKept?: boolean;
  /** How many commits the session had made before the one that holds it. */
  commitNumber?: number;
  undoing?: Undoing;
}

/** The root of the checkout that holds a recorded file, if any does. */
export type CheckoutOf = (file: string) => string | undefined;

export const mayUndo = ({ kind }: TreeAction): boolean => kind === "discard" || kind === "stash";

class WorkingTree {
  readonly writes: FollowedWrite[] = [];
  private readonly byFile = new Map<string, FollowedWrite[]>();
  /** The ids of the session's commits, where git printed them. */
  private readonly commits: (string | undefined)[] = [];
  /** The newest first. */
  private readonly stashes: FollowedWrite[][] = [];

  constructor(private readonly checkoutOf: CheckoutOf) {}

  add(write: FollowedWrite): void {
    this.writes.push(write);
    entryOf(this.byFile, pathKey(write.path), () => []).push(write);
  }

  take(action: TreeAction, step: number, turn: number): void {
    const writes = [...this.byFile.values()]
      .flatMap((ofFile) => (ofFile[0] && this.covers(action, ofFile[0].path) ? ofFile : []))
      .filter(({ undoing }) => !undoing?.isCertain);
    const staged = writes.filter(({ heldBy }) => heldBy === "index");
    const stashed = this.stashes[action.stash ?? 0] ?? [];
    switch (action.kind) {
      case "stage":
        for (const write of writes) {
          if (write.heldBy !== "tree" || (!action.takesUntracked && this.untrackedSince(write))) continue;
          if (action.isUncertain) write.mayBeKept = true;
          else write.heldBy = "index";
        }
        break;
      case "unstage":
        for (const write of staged) Object.assign(write, { heldBy: "tree", mayBeKept: action.isUncertain });
        break;
      case "save":
        for (const write of staged) {
          if (action.isUncertain) write.mayBeKept = true;
          else Object.assign(write, { heldBy: "commit", commitNumber: this.commits.length });
        }
        this.commits.push(action.commit);
        break;
      case "discard":
        this.undo(writes, action, step, turn);
        break;
      case "stash":
        this.stashes.unshift(this.undo(writes, action, step, turn));
        break;
      case "unstash":
        for (const write of stashed) {
          if (write.undoing && action.isUncertain) write.undoing.isCertain = false;
          else write.undoing = undefined;
        }
        break;
      case "dropStash":
        if (action.isUncertain) break;
        for (const { undoing } of stashed) if (undoing) undoing.isStashed = false;
        this.stashes.splice(action.stash ?? 0, 1);
    }
  }

  private covers(action: TreeAction, file: string): boolean {
    const { paths, folder } = action;
    if (isNamed(action, file)) return true;
    if (paths && !paths.some((path) => pathBelow(path, file) !== undefined)) return false;
    // Git leaves alone a worktree that lies inside its own.
    return folder === undefined || this.checkoutOf(file) === this.checkoutOf(`${folder}/file`);
  }

  /** The write that made the file, or may have, if the session never gave the file to git. */
  private untrackedSince({ path }: FollowedWrite): FollowedWrite | undefined {
    const first = this.byFile.get(pathKey(path))?.find(({ undoing }) => !undoing?.isCertain);
    return first?.heldBy === "tree" && NEW_FILES.has(first.change.kind) ? first : undefined;
  }

  /** Returns the writes that the action took, or may have taken. */
  private undo(writes: readonly FollowedWrite[], action: TreeAction, step: number, turn: number): FollowedWrite[] {
    const verdicts = writes.map((write) => ({ write, verdict: this.verdict(write, action, turn) }));
    return verdicts.flatMap(({ write, verdict }) => {
      const isCertain = verdict === "gone" && !action.isUncertain;
      if (verdict === "kept" || (write.undoing && !isCertain)) return [];
      write.undoing = { command: action.command, isStashed: action.kind === "stash", isCertain, step };
      return write;
    });
  }

  private verdict(write: FollowedWrite, action: TreeAction, turn: number): "kept" | "gone" | "unknown" {
    if (write.heldBy === "commit") {
      if (action.source !== "elsewhere") return "kept";
      const reached = this.commits.findIndex((id) => isSameCommit(id, action.commit));
      if (reached < 0) return "unknown";
      return (write.commitNumber ?? 0) > reached ? "gone" : "kept";
    }
    if (write.heldBy === "index" && (action.source === "index" || action.keepsIndex)) return "kept";
    const named = isNamed(action, write.path);
    const origin = named || action.takesUntracked ? undefined : this.untrackedSince(write);
    // Git leaves a new file alone, unless the user has added it since.
    if (origin) return origin.change.kind === "create" && origin.turn === write.turn ? "kept" : "unknown";
    // Between two turns the user may have committed. An agent that names a file undoes at least its last work on it.
    const lastWork = this.byFile.get(pathKey(write.path))?.at(-1)?.turn ?? turn;
    const isRecent = write.turn >= (named ? Math.min(lastWork, turn - 1) : turn);
    return isRecent && !write.mayBeKept ? "gone" : "unknown";
  }
}

const NEW_FILES = new Set<FileChange["kind"]>(["create", "overwrite", "copy", "move"]);

const isNamed = ({ paths = [] }: TreeAction, file: string) => paths.some((path) => pathKey(path) === pathKey(file));

/** Every write that succeeded, in order, with what became of it. */
export function followWrites(steps: readonly Step[], checkoutOf: CheckoutOf): FollowedWrite[] {
  const tree = new WorkingTree(checkoutOf);
  for (const [step, { files, outcome: ofCall, actions = [], turn = 0 }] of steps.entries()) {
    for (let position = 0; position <= files.length; position++) {
      for (const action of actions) if (action.position === position) tree.take(action, step, turn);
      const touch = files[position];
      if (touch?.operation !== "write" || (touch.outcome ?? ofCall) !== "ok") continue;
      const change = touch.change ?? { kind: "update" };
      tree.add({ path: touch.path, change, step, position, turn, heldBy: "tree" });
    }
  }
  return tree.writes;
}
