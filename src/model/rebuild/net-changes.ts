// A session's changes without those that it threw away with git, and with a mark on their files.
import { hunksOf, splitLines } from "../changes";
import { groupBy } from "../collections";
import { pathKey } from "../paths";
import { type FileChanges, rebuild, type RebuildOptions, type Step } from "./rebuild";
import { type CheckoutOf, type FollowedWrite, followWrites, mayUndo, type Undoing } from "./undo";

/** Shorter lines, such as a closing brace, are found in any version of a file. */
const SHORTEST_TELLING_LINE = 12;

/** The file's whole text when it was next seen after a step, unless it was written blind before that. */
function nextSight(steps: readonly Step[], file: string, after: number): string | undefined {
  for (const { files, read, outcome } of steps.slice(after + 1)) {
    const touch = files.find(({ path }) => pathKey(path) === pathKey(file));
    if (touch?.operation === "read" && read !== undefined) return read;
    if (touch?.operation === "write" && (touch.outcome ?? outcome) === "ok") return touch.change?.before;
  }
  return undefined;
}

/** Whether a text has all the lines that a write brought. False for a write that brought none to tell it by. */
function shows(text: string, { change }: FollowedWrite): boolean {
  const trimmed = (lines: string[]) => lines.map((line) => line.trim());
  const present = new Set(trimmed(splitLines(text)));
  const lines = hunksOf(change).flatMap((hunk) => hunk.lines);
  const marked = (mark: string) => trimmed(lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1)));
  const old = new Set([...marked("-"), ...trimmed(splitLines(change.before ?? ""))]);
  const brought = marked("+").filter((line) => line.length >= SHORTEST_TELLING_LINE && !old.has(line));
  return brought.length > 0 && brought.every((line) => present.has(line));
}

/** What the file is seen to hold afterwards outranks what the commands suggest. `writes` are one file's. */
function checkAgainstSights(steps: readonly Step[], writes: readonly FollowedWrite[]): void {
  for (const [step, undone] of groupBy(writes, ({ undoing }) => undoing?.step)) {
    const sight = step === undefined ? undefined : nextSight(steps, undone[0].path, step);
    if (sight === undefined) continue;
    const restored = undone.findLastIndex(({ change }) => change.before === sight);
    const lastKept = restored >= 0 ? restored - 1 : undone.findLastIndex((write) => shows(sight, write));
    for (const [at, write] of undone.entries()) {
      if (at <= lastKept) write.undoing = undefined;
      else if (write.undoing && restored >= 0) write.undoing.isCertain = true;
    }
  }
}

/** A read between a write and its undoing goes too, since it shows what was undone. */
function without(steps: readonly Step[], gone: readonly FollowedWrite[]): Step[] {
  const goneByStep = groupBy(gone, ({ step }) => step);
  const undoneAt = new Map<string, number>();
  return steps.map((step, at) => {
    const writes = goneByStep.get(at) ?? [];
    for (const { path, undoing } of writes) undoneAt.set(pathKey(path), undoing?.step ?? at);
    const isGone = (position: number) => writes.some((write) => write.position === position);
    const files = step.files.flatMap((touch, position) => {
      const { path, operation, change } = touch;
      if (operation !== "write") return at <= (undoneAt.get(pathKey(path)) ?? -1) ? [] : touch;
      if (isGone(position)) return [];
      // A move whose old name git has brought back has made a copy.
      const isCopy = change?.kind === "move" && writes.some((write) => write.path === change.from);
      return isCopy ? { ...touch, change: { ...change, kind: "copy" as const } } : touch;
    });
    return { ...step, files };
  });
}

function noteOn({ command, isStashed, isCertain }: Undoing, isAll: boolean): string {
  const edits = isAll && isCertain ? "The session's edits" : "Some of the session's edits";
  const fate = isStashed ? "put in a stash, and not brought back" : "undone";
  return isCertain
    ? `${edits} were ${fate} (${command}). They are left out.`
    : `${edits} may have been ${fate} (${command}). The transcript does not tell, so they are shown.`;
}

function marked(file: FileChanges, undoings: readonly Undoing[]): FileChanges {
  if (undoings.length === 0) return file;
  const isAll = file.status === "undone" || file.status === "stashed";
  const notes = [...new Set(undoings.map((undoing) => noteOn(undoing, isAll))), ...file.notes];
  if (isAll) return { ...file, notes };
  return { ...file, notes, undone: undoings.every(({ isCertain }) => isCertain) ? "partly" : "maybe" };
}

/** As `rebuild`, but following the steps' git commands. */
export function netChanges(
  steps: readonly Step[],
  checkoutOf: CheckoutOf,
  options: RebuildOptions = {},
): FileChanges[] {
  if (!steps.some(({ actions }) => actions?.some(mayUndo))) return rebuild(steps, options);
  const writes = followWrites(steps, checkoutOf);
  const byFile = groupBy(writes, ({ path }) => pathKey(path));
  for (const ofFile of byFile.values()) checkAgainstSights(steps, ofFile);
  const undoingsOf = (file: string) => byFile.get(pathKey(file))?.flatMap(({ undoing }) => undoing ?? []) ?? [];

  const gone = writes.filter(({ undoing }) => undoing?.isCertain);
  const files = rebuild(without(steps, gone), options);
  const listed = new Set(files.map(({ path }) => pathKey(path)));
  for (const [key, [{ path }]] of groupBy(gone, (write) => pathKey(write.path))) {
    if (listed.has(key)) continue;
    const status = undoingsOf(path).some(({ isStashed }) => isStashed) ? "stashed" : "undone";
    files.push({ path, status, rebuilt: true, added: 0, removed: 0, parts: [], notes: [] });
  }
  return files.map((file) => marked(file, undoingsOf(file.path)));
}
