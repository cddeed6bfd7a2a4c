// The two ways in which agents write a change down: the "*** Begin Patch" grammar, and unified diffs.
import { type FileChange, type Hunk, splitLines } from "../../model/changes";
import type { FileTouch } from "../../model/events";
import { joinPath } from "../../model/paths";

/** A move writes both names. `change` is what it did to the text on the way. */
export const moveTouches = (from: string, to: string, change?: Omit<FileChange, "kind">): FileTouch[] => [
  { path: from, operation: "write", change: { kind: "delete" } },
  { path: to, operation: "write", change: { ...change, kind: "move", from } },
];

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** The hunks of one file's unified diff. Unlike `parsePatch`, it takes the wrong line counts that some agents write. */
export function unifiedHunks(diff: string): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of splitLines(diff.replace(/\n+$/, "\n"))) {
    const [header, oldStart, oldCount, newStart, newCount] = HUNK_HEADER.exec(line) ?? [];
    // An empty side is numbered by the line before it.
    const first = (start?: string, count?: string) => Number(start) + Number(count === "0");
    if (header) hunks.push({ oldStart: first(oldStart, oldCount), newStart: first(newStart, newCount), lines: [] });
    else if (/^(?:[ +-]|$)/.test(line)) hunks.at(-1)?.lines.push(line || " ");
  }
  return hunks;
}

interface Section {
  action: string;
  path: string;
  movedTo?: string;
  hunks: Hunk[];
}

function touchesOf({ action, path, movedTo, hunks: all }: Section): FileTouch[] {
  const hunks = all.filter(({ lines }) => lines.length > 0);
  if (action === "Delete") return [{ path, operation: "write", change: { kind: "delete" } }];
  if (action === "Add") {
    const after = hunks.flatMap(({ lines }) => lines.map((line) => `${line.slice(1)}\n`)).join("");
    return [{ path, operation: "write", change: { kind: "create", after } }];
  }
  if (movedTo !== undefined && movedTo !== path) return moveTouches(path, movedTo, { hunks });
  return [{ path, operation: "write", change: { kind: "update", hunks } }];
}

/** The writes of an `apply_patch` text. Its hunks have no line numbers. */
export function patchTouches(patch: string, cwd: string | undefined): FileTouch[] {
  const sections: Section[] = [];
  for (const line of splitLines(patch.trimEnd())) {
    const [, action, name] = /^\*\*\* (?:(Add|Update|Delete) File|Move to): (.*\S)/.exec(line) ?? [];
    const section = sections.at(-1);
    if (line.startsWith("*** End Patch")) break;
    if (action && name) sections.push({ action, path: joinPath(cwd, name.trim()), hunks: [{ lines: [] }] });
    else if (name && section) section.movedTo = joinPath(cwd, name.trim());
    else if (line.startsWith("@@")) section?.hunks.push({ lines: [] });
    else if (/^(?:[ +-]|$)/.test(line)) section?.hunks.at(-1)?.lines.push(line || " ");
  }
  return sections.flatMap(touchesOf);
}
