import { Throttler } from "../../model/throttler";
import type { Session } from "../../model/session";
import type { TimelineFilter, TimelineOutline } from "../../model/timeline/answers";
import { eventNodes, type Mark, type OutlineNode } from "../../model/timeline/outline";
import { textField } from "../messages";
import { EventCache } from "./event-cache";
import type { Host, PickedFile } from "./messages";
import { eventIdIn, indexOf, pathTo, type Row, rowsOf } from "./rows";

/** A row, and how far the top of the view is below its top. */
export interface ScrollPosition {
  id: string;
  offset: number;
}

/** What is kept while the panel is hidden, and over a reload. */
export interface Saved {
  sessionId?: string;
  scroll?: ScrollPosition;
  selected?: string;
  open?: string[];
  marks?: Mark[];
  file?: PickedFile;
  query?: string;
}

/** The list on the screen. */
export interface View {
  /** The selected row if it is in sight, else the first row that is. */
  place(): string | undefined;
  /** Scrolls no more than it takes. */
  showSelected(): void;
  turnPage(by: 1 | -1): void;
}

/** Leaves room above a row that is jumped to, for what led to it. */
const JUMP_OFFSET = -72;
const REST = { shortestMs: 100, longestMs: 5000 };

/** One reader's view of a session: what is loaded, unfolded, filtered and selected. */
export class Reading {
  readonly events: EventCache;
  readonly open: Set<string>;
  session?: Session;
  /** Absent while only the first screen is known. */
  outline?: TimelineOutline;
  rows: Row[] = [];
  failure?: string;
  /** The list stays at `saved.scroll`, whatever loads around it, until the user scrolls. */
  isPinned = true;
  /** The selected row is to take the keyboard when it is drawn. */
  wantsFocus = true;
  /** The list shows its last row. */
  isAtEnd = false;
  /** The list is pinned to its end, not to `saved.scroll`. */
  followsEnd = false;
  view?: View;
  /** Told when the timeline was opened at a search's hit, whose text is then `saved.query`. */
  onHit?: (eventId: string) => void;
  /** An outline comes whole, so the longer one takes, the longer the rest before a refresh. */
  private readonly outlines = new Throttler((signal) => this.loadOutline(signal), REST);
  private shownFilter?: string;
  private nodes: OutlineNode[] = [];
  private target?: { id: string; unfold: boolean };

  constructor(
    private readonly host: Host,
    readonly saved: Saved,
    readonly onChange: () => void,
  ) {
    this.open = new Set(saved.open);
    this.events = new EventCache(host, onChange, (error) => this.fail(error));
  }

  get filter(): TimelineFilter {
    return { marks: this.saved.marks, path: this.saved.file?.path };
  }

  get isFiltered(): boolean {
    return Boolean(this.saved.marks?.length) || this.saved.file !== undefined;
  }

  /** The row from which keys and Find go on. */
  get place(): string | undefined {
    return this.view?.place() ?? this.saved.selected;
  }

  /** The ids of the events before the reader's place. */
  eventsAbove(): Set<string> {
    const ids = eventNodes(this.nodes).map(({ id }) => id);
    return new Set(ids.slice(0, Math.max(0, ids.indexOf(eventIdIn(this.place ?? "")))));
  }

  /** Draws the first screen, then the whole. */
  async start(): Promise<void> {
    await this.goToTarget();
    const at = this.target?.id ?? this.saved.scroll?.id;
    try {
      if (!this.isFiltered) {
        const { session, nodes, events } = await this.host.opening({ eventId: at && eventIdIn(at) });
        this.events.add(events);
        if (!this.outline) this.take(session, nodes);
      }
    } catch (error) {
      this.fail(error);
    }
    await this.update();
  }

  async goToTarget(): Promise<void> {
    const { sessionId, eventId, find } = await this.host.takeTarget();
    this.saved.sessionId = sessionId;
    this.onChange();
    if (eventId === undefined) return;
    this.wantsFocus = true;
    if (find === undefined) {
      this.reveal(eventId, { unfold: true });
      return;
    }
    this.saved.query = find;
    this.events.lookFor(find);
    this.onHit?.(eventId);
    this.unfold(eventId);
  }

  /** Asks for the outline anew. One that is on its way is dropped: it may be of another filter, or lack a jump's event. */
  update(): Promise<void> {
    return this.outlines.restart();
  }

  /** The session may have gone on. */
  refresh(): void {
    void this.outlines.soon();
  }

  /** The selected event stays in view if the new filter keeps it. */
  setFilter(change: Pick<Saved, "marks" | "file">): void {
    Object.assign(this.saved, change);
    const { selected } = this.saved;
    if (selected !== undefined) this.target = { id: selected, unfold: false };
    this.onChange();
    void this.update();
  }

  toggle(id: string): void {
    if (!this.open.delete(id)) this.open.add(id);
    this.layOut();
  }

  select(id: string): void {
    this.saved.selected = id;
    this.onChange();
  }

  /** Goes to an event, through whatever folds or filters hide it. */
  reveal(id: string, { unfold = false } = {}): void {
    this.target = { id, unfold };
    if (pathTo(this.nodes, id)) {
      this.layOut();
      if (this.outline) this.target = undefined;
    } else {
      Object.assign(this.saved, { marks: undefined, file: undefined });
      if (this.session) void this.update();
    }
  }

  /** Shows all of an event, and goes there unless the reader is there already. */
  unfold(id: string): void {
    this.open.add(id);
    if (id === this.place) {
      this.saved.selected = id;
      this.layOut();
    } else this.reveal(id);
  }

  /** Goes to the next or the previous event of a kind. */
  step(mark: Mark, by: 1 | -1): void {
    const all = eventNodes(this.nodes);
    if (by < 0) all.reverse();
    const from = this.place ?? "";
    const at = all.findIndex(({ id }) => id === eventIdIn(from));
    // A group or a divider stands before the event that it is named after.
    const next = all.slice(from.includes(":") && by > 0 ? at : at + 1).find(({ marks }) => marks?.includes(mark));
    if (next) this.reveal(next.id);
  }

  private async loadOutline(signal: AbortSignal): Promise<void> {
    try {
      const revision = this.failure === undefined ? this.outline?.revision : undefined;
      const outline = await this.host.outline({ filter: this.filter, revision });
      if (signal.aborted) return;
      if (outline && (this.outline ?? this.failure)) this.events.expire();
      if (outline) this.takeOutline(outline);
      else if (this.target) this.layOut();
      this.target = undefined;
    } catch (error) {
      this.fail(error);
    }
  }

  private takeOutline(outline: TimelineOutline): void {
    const filter = JSON.stringify(this.filter);
    const follows = this.isAtEnd && !this.target && filter === this.shownFilter;
    this.outline = outline;
    this.shownFilter = filter;
    this.take(outline.session, outline.nodes);
    this.followsEnd = follows;
  }

  private take(session: Session, nodes: OutlineNode[]): void {
    this.session = session;
    this.nodes = nodes;
    this.failure = undefined;
    this.layOut();
  }

  private layOut(): void {
    const { target, saved, open } = this;
    const path = target && pathTo(this.nodes, target.id);
    if (target && path) {
      for (const { id } of path.slice(0, -1)) open.add(id);
      // An edit shows its diff as it is.
      const last = path.at(-1);
      if (target.unfold && last && "tone" in last && last.tone !== "edit") open.add(target.id);
      Object.assign(saved, { selected: target.id, scroll: { id: target.id, offset: JUMP_OFFSET } });
    }
    this.rows = rowsOf(this.nodes, open);
    if (saved.scroll && indexOf(this.rows, saved.scroll.id) === undefined && this.outline) {
      // Its row has been folded away, has become part of a group, or is filtered out.
      const shown = pathTo(this.nodes, eventIdIn(saved.scroll.id))?.find(({ id }) => !open.has(id)) ?? this.nodes[0];
      saved.scroll = shown && { id: shown.id, offset: 0 };
    }
    saved.open = [...open];
    this.isPinned = true;
    this.followsEnd = false;
    this.onChange();
  }

  private fail(error: unknown): void {
    const failure = textField(error, "message") ?? "The reason is unknown.";
    if (failure === this.failure) return;
    this.failure = failure;
    this.onChange();
  }
}
