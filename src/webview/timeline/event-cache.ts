import type { Detail, ShownEvent } from "../../model/timeline/shown-event";
import type { Host } from "./messages";

const MOST_KEPT = 1500;

/** The text of the rows in and near view. One request runs at a time, so a fast scroll leaves no queue behind. */
export class EventCache {
  private readonly events = new Map<string, ShownEvent | "missing">();
  private readonly fresh = new Map<string, Detail>();
  private wanted: [id: string, detail: Detail][] = [];
  private isLoading = false;
  private generation = 0;
  private findText = "";

  constructor(
    private readonly host: Pick<Host, "events">,
    private readonly onLoad: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  get(id: string): ShownEvent | "missing" | undefined {
    return this.events.get(id);
  }

  add(events: readonly ShownEvent[]): void {
    for (const event of events) this.keep(event.id, event, event.detail);
  }

  /** What is kept is still drawn, until it has been read again. */
  expire(): void {
    this.fresh.clear();
    this.generation++;
  }

  /** A long text is cut around what the reader looks for, so it is read again. */
  lookFor(text: string): void {
    if (text === this.findText) return;
    this.findText = text;
    this.expire();
  }

  /** It is kept in this detail, and is not about to be read again. */
  isFresh(id: string, detail: Detail): boolean {
    return this.fresh.get(id) === detail;
  }

  want(wanted: [id: string, detail: Detail][]): void {
    this.wanted = wanted;
    if (!this.isLoading) this.load().catch(this.onError);
  }

  private async load(): Promise<void> {
    this.isLoading = true;
    try {
      for (let lacking; (lacking = this.wanted.filter(([id, detail]) => !this.isFresh(id, detail))).length > 0;) {
        const detail = lacking.some(([, wanted]) => wanted === "full") ? "full" : "brief";
        const eventIds = lacking.filter(([, wanted]) => wanted === detail).map(([id]) => id);
        const { generation, findText } = this;
        const events = await this.host.events({ eventIds, detail, findText });
        const loaded = new Map(events.map((event) => [event.id, event]));
        for (const id of eventIds) this.keep(id, loaded.get(id) ?? "missing", detail);
        if (generation !== this.generation) this.fresh.clear();
        this.onLoad();
      }
    } finally {
      this.isLoading = false;
    }
  }

  private keep(id: string, event: ShownEvent | "missing", detail: Detail): void {
    this.events.delete(id);
    this.events.set(id, event);
    this.fresh.set(id, detail);
    for (const oldest of this.events.keys()) {
      if (this.events.size <= MOST_KEPT) break;
      this.events.delete(oldest);
      this.fresh.delete(oldest);
    }
  }
}
