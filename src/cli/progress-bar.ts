import type { IndexProgress } from "../model/answers";
import { formatBytes, formatCount } from "../report/format";

type Terminal = Pick<NodeJS.WriteStream, "isTTY" | "columns" | "write">;

const BAR_WIDTH = 20;
const CLEAR_LINE = "\r\x1b[K";

/** One line that is redrawn at each per cent and leaves nothing behind. Silent where there is no terminal. */
export class ProgressBar {
  private shownPercent: number | undefined;

  constructor(private readonly terminal: Terminal) {}

  update({ doneFiles, totalFiles, doneBytes, totalBytes }: IndexProgress): void {
    if (!this.terminal.isTTY || totalBytes === 0) return;
    const percent = Math.min(100, Math.floor((100 * doneBytes) / totalBytes));
    if (percent === this.shownPercent) return;
    this.shownPercent = percent;
    const bar = "█".repeat(Math.floor((BAR_WIDTH * percent) / 100)).padEnd(BAR_WIDTH, "░");
    const files = `${formatCount(doneFiles)}/${formatCount(totalFiles)} files`;
    const line = `Indexing ${bar} ${percent}%  ${files}, ${formatBytes(doneBytes)} of ${formatBytes(totalBytes)}`;
    // A line that wraps could not be cleared.
    this.terminal.write(CLEAR_LINE + line.slice(0, this.terminal.columns - 1));
  }

  clear(): void {
    if (this.shownPercent !== undefined) this.terminal.write(CLEAR_LINE);
    this.shownPercent = undefined;
  }
}
