// An agent in a container or on another machine has a clock of its own. This tells how far it is ahead of git's.
import { sumOf } from "../model/collections";
import { withoutSpace } from "../model/text";
import { CLOCK_MS } from "./committed";
import type { Edit } from "./edits";
import { distinctivenessOf, WHOLE_HUNK } from "./weights";

/** As far as a wrong time zone can put a clock off. */
export const MOST_LEAD_MS = 24 * 3_600_000;
/** A command may run tests and hooks for this long before git dates its commit. */
const SLOW_COMMAND_MS = 15 * 60_000;

/** From the commits that a session made: when it called git, and the date that git gave. Undefined if it made none. */
export function leadAtCommits(commits: readonly { calledAt: number; time: number }[]): number | undefined {
  if (commits.length === 0) return undefined;
  const lead = commits.reduce((most, { calledAt, time }) => Math.max(most, calledAt - time), -Infinity);
  return lead > CLOCK_MS || lead < -SLOW_COMMAND_MS ? lead : 0;
}

const contentsOf = ({ hunks }: Edit, marks: string) =>
  hunks.flatMap(({ lines }) =>
    lines.filter((line) => marks.includes(line.charAt(0))).map((line) => withoutSpace(line.slice(1))),
  );

/** An edit that shows a line to be new came before that line's commit, whatever the clocks say. */
export class NewLines {
  /** By a line's text without white space: the first edit that shows it. */
  private readonly firstShownBy = new Map<string, Edit>();

  constructor(
    /** Oldest first. */
    private readonly edits: readonly Edit[],
    /** When each line that the file has just once was committed, by its text without white space. */
    private readonly committedAt: ReadonlyMap<string, number>,
  ) {}

  /** The least lead that explains why all that is left of an edit seems committed before it, and those lines. */
  leadOf(edit: Edit, ofSameSession: readonly Edit[]): { lead: number; contents: string[] } | undefined {
    const { time } = edit;
    if (time === undefined) return undefined;
    const leadAt = (content: string) => time - (this.committedAt.get(content) ?? Infinity);
    const isEarly = (content: string) => leadAt(content) >= CLOCK_MS && leadAt(content) < MOST_LEAD_MS;
    const added = contentsOf(edit, "+").filter((content) => this.committedAt.has(content));
    if (!added.some(isEarly)) return undefined;
    // A line that is moved or put back is not new.
    const removed = new Set(ofSameSession.flatMap((one) => contentsOf(one, "-")));
    const contents = added.filter((content) => !removed.has(content) && this.isFirstToShow(edit, content));
    if (!contents.every(isEarly) || sumOf(contents, distinctivenessOf) < WHOLE_HUNK) return undefined;
    return { lead: contents.reduce((least, content) => Math.min(least, leadAt(content)), Infinity), contents };
  }

  private isFirstToShow(edit: Edit, content: string): boolean {
    if (this.firstShownBy.size === 0) {
      for (const one of this.edits.toReversed()) {
        for (const shown of contentsOf(one, " +-")) this.firstShownBy.set(shown, one);
      }
    }
    return this.firstShownBy.get(content) === edit;
  }
}
