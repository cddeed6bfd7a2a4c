import { agentLabel } from "../../model/agent-labels";
import type { FileBlame } from "../../model/blame";
import { localDay } from "../../report/format";
import { ageOrDay, oneLine } from "../rows/wording";
import { blamedLineAt, timeOf } from "./blame-text";

/** The colours `backstory.blame.age1` (newest) and onward, in package.json. */
const AGE_STEPS = 5;
const AGE_WIDTH = "2026-03-01 ".length;
/** How far up the lines that enclose the view are looked for. */
const FARTHEST_ENCLOSING = 5000;

/** What stands before one line of an annotated file. */
export interface MarginCell {
  text: string;
  /** From 1 for the file's newest lines. Absent where no session wrote the line. */
  age?: number;
  /** It names the session: it is the first of a run of lines, or the first of them in view. */
  isHead?: boolean;
}

/** By the order of the days on which the file was written, so that an old file too shows which parts came last. */
function ageSteps(blame: FileBlame): Map<string, number> {
  const firstLines = blame.ranges.flatMap(({ start }) => blamedLineAt(blame, start) ?? []);
  const days = [...new Set(firstLines.map((blamed) => localDay(timeOf(blamed))))].sort().reverse();
  return new Map(days.map((day, i) => [day, 1 + Math.round((i * (AGE_STEPS - 1)) / Math.max(1, days.length - 1))]));
}

/**
 * For the lines from `first` to `last`, counted from 1. A run names its session, and below that its agent. It does so
 * again at `top`, the first line in view.
 */
export function marginCells(blame: FileBlame, first: number, last: number, now: number, top = first): MarginCell[] {
  const steps = ageSteps(blame);
  let run = { sessionId: "", length: 0 };
  return Array.from({ length: last - first + 1 }, (_, i): MarginCell => {
    const blamed = blamedLineAt(blame, first + i);
    const sessionId = blamed?.session.id ?? "";
    const goesOn = sessionId === run.sessionId && first + i !== top;
    run = { sessionId, length: goesOn ? run.length + 1 : 1 };
    if (!blamed) return { text: "" };
    const time = timeOf(blamed);
    const { title, agent } = blamed.session;
    const age = steps.get(localDay(time));
    if (run.length === 1) return { text: ageOrDay(time, now).padEnd(AGE_WIDTH) + oneLine(title), age, isHead: true };
    return { text: run.length === 2 ? " ".repeat(AGE_WIDTH) + agentLabel(agent) : "", age };
  });
}

/** A cell's text for a narrow margin, where only its colour tells the age. */
export const withoutAge = (text: string): string => text.slice(AGE_WIDTH);

/** How many lines above `line` (from 0) enclose it, going by their indentation. */
export function depthOf(textAt: (line: number) => string, line: number): number {
  let depth = -1;
  let indentation = Infinity;
  for (let at = line; at >= Math.max(0, line - FARTHEST_ENCLOSING) && indentation > 0; at--) {
    const own = textAt(at).search(/\S/);
    if (own < 0 || own >= indentation) continue;
    indentation = own;
    depth++;
  }
  return Math.max(0, depth);
}
