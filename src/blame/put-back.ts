// A session that removes a line and then puts it back has not written it. The line keeps the author that it had.
import { groupBy } from "../model/collections";
import type { Edit, HunkLine } from "./edits";
import type { Content, DraftLine } from "./lines";

/** A line of today's text that was credited to an edit and taken out of the draft. */
interface TakenLine {
  content: Content;
  today: number[];
  by: Edit;
}

/** A limit on work: how many lines are remembered for one place. */
const MOST_REMEMBERED = 1000;

export class PutBack {
  /** For a line of the draft, what newer edits wrote around it. */
  private readonly around = new Map<DraftLine, readonly TakenLine[]>();
  private readonly returned = new Set<TakenLine>();
  private readonly commitTimes: number[];

  constructor(committedAt: readonly (number | undefined)[]) {
    this.commitTimes = [...new Set(committedAt)].filter((time) => time !== undefined);
  }

  /**
   * Notes a hunk that is taken back. `found` are the draft's lines of its new side, and `written` those credited to it.
   * Returns those of its `removed` lines that a newer edit put back, which now stand for today's lines again.
   */
  takeBack(
    edit: Edit,
    removed: readonly HunkLine[],
    found: readonly DraftLine[],
    written: Iterable<DraftLine>,
  ): HunkLine[] {
    const places = new Set(found.map((line) => this.around.get(line) ?? []));
    const near = new Set(
      [...places].flat().filter((line) => !this.returned.has(line) && this.isOneChange(edit, line.by)),
    );
    const waiting = groupBy([...near].reverse(), ({ content }) => content);
    const putBack: HunkLine[] = [];
    for (const line of removed) {
      const taken = line.today.length === 0 ? waiting.get(line.content)?.pop() : undefined;
      if (!taken) continue;
      this.returned.add(taken);
      line.today = taken.today;
      putBack.push(line);
    }
    const own = [...written].flatMap(({ content, today }) => (today.length > 0 ? { content, today, by: edit } : []));
    const remembered = [...near, ...own].slice(-MOST_REMEMBERED);
    for (const line of [...found, ...removed]) this.around.set(line, remembered);
    return putBack;
  }

  /** Once the removal is committed, to bring the line back is a change of its own. */
  private isOneChange({ sessionId, time = Infinity }: Edit, later: Edit): boolean {
    const isCommittedBetween = this.commitTimes.some((at) => at > time && at < (later.time ?? 0));
    return sessionId !== undefined && sessionId === later.sessionId && !isCommittedBetween;
  }
}
