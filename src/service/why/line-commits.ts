// Which commit brought each version of some lines.
import { committedLinesIn } from "../../blame/committed";
import { withoutSpace } from "../../model/text";
import type { CommittedLine } from "../../repository/commit-times";
import { type LineCommit, lineLog } from "../../repository/line-log";
import { headOf } from "../../repository/revisions";
import type { Context } from "../context";
import { namesInHead } from "../places/hand-renames";

export interface AskedLines {
  file: string;
  text: string;
  /** From 1, and both included. */
  start: number;
  end: number;
  /** The commit whose version is meant, if not the working tree's. */
  revision?: string;
  /** The file as that commit or HEAD has it. */
  committed: readonly CommittedLine[];
}

/** Uncommitted lines replaced those between their committed neighbours, unless those lie this much further apart. */
const MOST_REPLACED_LINES = 10;

/** Where the lines, or those that they replaced, stand in the committed file. */
function committedSpan({ start, end }: AskedLines, numbers: readonly (number | undefined)[], length: number) {
  const above = numbers.slice(0, start - 1).findLast(Boolean) ?? 0;
  const below = numbers.slice(end).find(Boolean) ?? length + 1;
  const own = numbers.slice(start - 1, end).filter((number) => number !== undefined);
  const hasReplaced = own.length <= end - start && below - above <= end - start + MOST_REPLACED_LINES;
  return hasReplaced ? { start: above + 1, end: below - 1 } : { start: own[0] ?? 1, end: own.at(-1) ?? 0 };
}

/** The lines that it added, without white space. One that it only indented or moved is not among them. */
function newLinesOf({ lines }: LineCommit): Set<string> {
  const marked = (mark: string) =>
    lines.filter((line) => line.startsWith(mark)).map((line) => withoutSpace(line.slice(1)));
  const added = marked("+");
  for (const removed of marked("-")) {
    const at = added.indexOf(removed);
    if (at >= 0) added.splice(at, 1);
  }
  return new Set(added.filter(Boolean));
}

export class LineCommits {
  /** Newest first. */
  readonly added: ReadonlyMap<LineCommit, ReadonlySet<string>>;

  private constructor(
    commits: readonly LineCommit[],
    /** For each of today's lines, its number in the committed file. */
    private readonly numbers: readonly (number | undefined)[],
  ) {
    this.added = new Map(commits.map((commit) => [commit, newLinesOf(commit)]));
  }

  /** None outside git. If git fails, that is noted. */
  static async of(context: Context, asked: AskedLines): Promise<LineCommits> {
    const { git, places } = context;
    const numbered = asked.committed.map(({ text }, at) => ({ text, number: at + 1 }));
    const numbers = committedLinesIn(asked.text, numbered).map((line) => line?.number);
    const span = committedSpan(asked, numbers, numbered.length);
    const place = places.forGit(asked.file);
    const log = async () => {
      const commit = place && (asked.revision ?? (await headOf(git, place.checkout.root)));
      if (!place || !commit || span.end < span.start) return [];
      const file = asked.revision
        ? place.relative
        : (await namesInHead(context, place.checkout, commit))(place.relative);
      return lineLog(git, place.checkout, { commit, file, ...span });
    };
    return new LineCommits((await git.optional(log())) ?? [], numbers);
  }

  /** The commit that made one of today's lines as it is. `line` counts from 1. */
  ofLine(line: number, text: string): LineCommit | undefined {
    if (this.numbers[line - 1] === undefined) return undefined;
    return [...this.added].find(([, added]) => added.has(text))?.[0];
  }

  /** The first commit from a time on that added this text. */
  after(time: number, text: string): LineCommit | undefined {
    return [...this.added].findLast(([commit, added]) => commit.time >= time && added.has(text))?.[0];
  }
}
