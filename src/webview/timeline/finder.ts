import { type FoundEvent, MOST_MATCHES } from "../../model/timeline/find";
import type { Host } from "./messages";
import type { Reading } from "./reading";

const TYPING_PAUSE_MS = 200;

interface Match {
  eventId: string;
  /** Which of the event's matches, from 0. */
  index: number;
}

const matchesOf = (found: readonly FoundEvent[]) => found.reduce((sum, { matches }) => sum + matches, 0);

/** Find within the session. The service looks, since the page holds little of the text. */
export class Finder {
  /** The events that hold the text, in reading order; absent until they are known. */
  found?: FoundEvent[];
  /** The match that the reader was last taken to. */
  current?: Match;
  /** The last search failed, which is not the same as finding nothing. */
  hasFailed = false;
  /** The current match is to be scrolled into view when it is drawn. */
  wantsMatchInView = false;
  private asked = "";
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly host: Pick<Host, "find">,
    private readonly reading: Reading,
  ) {
    reading.onHit = (eventId) => {
      this.forget();
      this.current = { eventId, index: 0 };
      this.wantsMatchInView = true;
    };
  }

  get query(): string {
    return this.reading.saved.query ?? "";
  }

  get total(): number {
    return matchesOf(this.found ?? []);
  }

  /** Some event has more matches than were counted. */
  get isPartial(): boolean {
    return this.found?.some(({ matches }) => matches >= MOST_MATCHES) ?? false;
  }

  /** Of the current match among all, from 0; -1 if there is none. */
  get position(): number {
    const { found = [], current } = this;
    const at = found.findIndex(({ eventId }) => eventId === current?.eventId);
    return current && at >= 0 ? matchesOf(found.slice(0, at)) + current.index : -1;
  }

  type(query: string): void {
    this.reading.saved.query = query;
    this.forget();
    this.timer = setTimeout(() => void this.look(true), TYPING_PAUSE_MS);
    this.reading.onChange();
  }

  /** Looks again if the session or its filter has changed. */
  keepUp(): void {
    if (this.timer === undefined && this.query && this.reading.outline && this.question() !== this.asked) {
      void this.look(false);
    }
  }

  /** Goes on from the current match, or from the reader's place if they have left it. */
  step(by: 1 | -1): void {
    const { position, reading } = this;
    if (position >= 0 && this.current?.eventId === reading.place) this.show(position + by);
    else this.show(this.matchesAbove() + Math.min(0, by));
  }

  private forget(): void {
    clearTimeout(this.timer);
    this.timer = this.found = this.current = undefined;
    this.hasFailed = false;
    this.asked = "";
  }

  private matchesAbove(): number {
    const above = this.reading.eventsAbove();
    return matchesOf(this.found?.filter(({ eventId }) => above.has(eventId)) ?? []);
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
    this.reading.events.lookFor(text);
    let found: FoundEvent[] | undefined;
    try {
      found = text ? await this.host.find({ text, filter: this.reading.filter }) : undefined;
    } catch {
      if (question === this.asked) this.hasFailed = true;
    }
    if (question !== this.asked) return;
    this.found = found;
    if (goesThere) this.step(1);
    this.reading.onChange();
  }

  /** Past either end, it goes round. */
  private show(position: number): void {
    let index = (position + this.total) % this.total;
    for (const { eventId, matches } of this.found ?? []) {
      if (index < matches) {
        this.current = { eventId, index };
        this.wantsMatchInView = true;
        this.reading.unfold(eventId);
        return;
      }
      index -= matches;
    }
  }
}
