// One edit can write a whole file, whose parts have different reasons. A reason is chosen for one section of it.
import { present } from "../text";

/** Counted from 1, and both included. */
interface Span {
  start: number;
  end: number;
}

/** The lines that a reason should be about. */
export interface Focus {
  lines: string[];
  /** The line that names their function, class or chapter. */
  heading?: string;
}

/** A longer block, such as a class, is parted at its members. */
const LONGEST_SECTION = 200;
const MARKDOWN_HEADING = /^#{1,6} /;
const COMMENT = /^\s*(?:\/\/|\/?\*|#|--|@)/;

const indentOf = (line = "") => line.search(/\S/);

/** The indexes of the least indented lines that follow a blank one. */
function blockStarts(lines: readonly string[], from: number, to: number): number[] {
  const starts: number[] = [];
  for (let at = from + 1; at < to; at++) if (indentOf(lines[at - 1]) < 0 && indentOf(lines[at]) >= 0) starts.push(at);
  const least = starts.reduce((most, at) => Math.min(most, indentOf(lines[at])), Infinity);
  return starts.filter((at) => indentOf(lines[at]) === least);
}

/** A file's top-level blocks, or the chapters of Markdown. */
export class Sections {
  /** The index of each one's first line. */
  private readonly starts: number[];
  private readonly isMarkdown: boolean;

  constructor(
    path: string,
    private readonly lines: readonly string[],
  ) {
    this.isMarkdown = /\.(?:mdx?|markdown)$/i.test(path);
    if (this.isMarkdown) {
      this.starts = lines.flatMap((line, at) => (at === 0 || MARKDOWN_HEADING.test(line) ? at : []));
      return;
    }
    const blocks = [0, ...blockStarts(lines, 0, lines.length).filter((at) => indentOf(lines[at]) === 0)];
    this.starts = blocks.flatMap((start, index) => {
      const end = blocks[index + 1] ?? lines.length;
      return end - start > LONGEST_SECTION ? [start, ...blockStarts(lines, start, end)] : start;
    });
  }

  /** A span's parts in each section that it reaches. */
  partsOf({ start, end }: Span): Span[] {
    const firsts = [start, ...this.starts.filter((at) => at >= start && at < end).map((at) => at + 1)];
    return firsts.map((first, index) => ({ start: first, end: (firsts[index + 1] ?? end + 1) - 1 }));
  }

  /** For one line of a range of blame. */
  focusAt(range: Span, line: number): Focus {
    const index = this.starts.findLastIndex((at) => at < line);
    const first = this.starts[index] ?? 0;
    const section = this.lines.slice(first, this.starts[index + 1]);
    return present<Focus>({
      lines: section.slice(Math.max(0, range.start - 1 - first), range.end - first),
      heading: section.find((text) => indentOf(text) >= 0 && (this.isMarkdown || !COMMENT.test(text))),
    });
  }
}
