import type { Host } from "./messages";
import type { Reading } from "./reading";

const TYPING_PAUSE_MS = 200;

/** Find within the session. The service looks, since the page holds little of the text. */
export class Finder {
  /** The events that hold the text; absent until they are known. */
  found?: string[];
  /** The last search failed, which is not the same as finding nothing. */
  hasFailed = false;
  /** The current event's first match is to be scrolled into view when it is drawn. */
  wantsMatchInView = false;
  private asked = "";
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly host: Pick<Host, "find">,
    private readonly reading: Reading,
  ) {}

  get query(): string {
    return this.reading.saved.query ?? "";
  }

  /** From 0; -1 if the selected row is no match. */
  get position(): number {
    return this.found?.indexOf(this.reading.saved.selected ?? "") ?? -1;
  }

  type(query: string): void {
    this.reading.saved.query = query;
    this.found = undefined;
    this.hasFailed = false;
    this.asked = "";
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.look(true), TYPING_PAUSE_MS);
    this.reading.onChange();
  }

  /** Looks again if the session or its filter has changed. */
  keepUp(): void {
    if (this.timer === undefined && this.query && this.reading.outline && this.question() !== this.asked) {
      void this.look(false);
    }
  }

  step(by: 1 | -1): void {
    const { found = [], position } = this;
    this.show(found.at(position < 0 ? Math.min(0, by) : (position + by) % found.length));
  }

  private question(): string {
    return JSON.stringify([this.query, this.reading.outline?.revision]);
  }

  private async look(goesThere: boolean): Promise<void> {
    const text = this.query;
    const question = this.question();
    this.asked = question;
    this.hasFailed = false;
    this.timer = undefined;
    let found: string[] | undefined;
    try {
      found = text ? await this.host.find({ text, filter: this.reading.filter }) : undefined;
    } catch {
      if (question === this.asked) this.hasFailed = true;
    }
    if (question !== this.asked) return;
    this.found = found;
    if (goesThere) this.show(found?.[Math.max(0, this.position)]);
    this.reading.onChange();
  }

  private show(id: string | undefined): void {
    if (id === undefined) return;
    this.wantsMatchInView = true;
    this.reading.reveal(id, { unfold: true });
  }
}
