import type { FileBlame } from "../../model/blame";
import { claimKey } from "../../model/claims";
import { claimTitle } from "../../report/claim-wording";
import { localDay } from "../../report/format";
import { ageOrDay, oneLine } from "../rows/wording";
import { answerAt, timeOf, whoOf } from "./blame-text";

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

/** What the margin says of a run of lines with the same `key`. */
interface Label {
  key: string;
  time: string;
  title: string;
  /** It stands below the title. */
  detail: string;
}

function labelAt(blame: FileBlame, line: number): Label | undefined {
  const answer = answerAt(blame, line);
  if (!answer) return undefined;
  if ("range" in answer) {
    return { key: answer.session.id, time: timeOf(answer), title: answer.session.title, detail: whoOf(answer) };
  }
  const { claim } = answer;
  return { key: claimKey(claim), time: claim.timestamp, title: claimTitle(claim), detail: claim.subject };
}

/** By the order of the days on which the file was written, so that an old file too shows which parts came last. */
function ageSteps(blame: FileBlame): Map<string, number> {
  const firstLines = [...blame.ranges, ...(blame.claims ?? [])].flatMap(({ start }) => labelAt(blame, start) ?? []);
  const days = [...new Set(firstLines.map(({ time }) => localDay(time)))].sort().reverse();
  return new Map(days.map((day, i) => [day, 1 + Math.round((i * (AGE_STEPS - 1)) / Math.max(1, days.length - 1))]));
}

/**
 * For the lines from `first` to `last`, counted from 1. A run names its session, and below that its agent. It does so
 * again at `top`, the first line in view.
 */
export function marginCells(blame: FileBlame, first: number, last: number, now: number, top = first): MarginCell[] {
  const steps = ageSteps(blame);
  let run = { key: "", length: 0 };
  return Array.from({ length: last - first + 1 }, (_, i): MarginCell => {
    const label = labelAt(blame, first + i);
    const key = label?.key ?? "";
    const goesOn = key === run.key && first + i !== top;
    run = { key, length: goesOn ? run.length + 1 : 1 };
    if (!label) return { text: "" };
    const { time, title, detail } = label;
    const age = steps.get(localDay(time));
    if (run.length === 1) return { text: ageOrDay(time, now).padEnd(AGE_WIDTH) + oneLine(title), age, isHead: true };
    return { text: run.length === 2 ? " ".repeat(AGE_WIDTH) + oneLine(detail) : "", age };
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
