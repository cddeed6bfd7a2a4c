// A timeline's shape comes from the index. Text is read back only for the rows that are asked for.
import { QUESTION_TOOLS } from "../../agents/agents";
import { UserError } from "../../model/errors";
import { keyOfEventId } from "../../model/indexed";
import { isAbsolutePath, joinPath, pathKey } from "../../model/paths";
import type { TimelineFilter, TimelineOpening, TimelineOutline } from "../../model/timeline/answers";
import { findPattern, type FoundEvent, matchesIn, MOST_MATCHES } from "../../model/timeline/find";
import { branchesOf, inReadingOrder, inTimeOrder, type Moment } from "../../model/timeline/order";
import { eventNode, marksOf, outlineOf } from "../../model/timeline/outline";
import { overviewOf } from "../../model/timeline/overview";
import {
  type Detail,
  findableTexts,
  FULL,
  type ShownEvent,
  shownEvent,
  type TextPart,
  wholeText,
} from "../../model/timeline/shown-event";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { requireMoments } from "../read-back";

/** Events on each side of the one that a timeline opens at: how many get a row, and how many their text. */
const OPENING = { rows: 100, texts: 25 };
const FOUND_AT_ONCE = 2000;

export class Timeline {
  private readonly entry: StoredSession;

  constructor(
    private readonly context: Context,
    id: string,
  ) {
    this.entry = context.catalog.require(id);
  }

  opening(eventId?: string): TimelineOpening {
    const [centre] = eventId === undefined ? [] : this.momentsOf([eventId]);
    const near = this.context.index.moments.near(this.entry.row, OPENING.rows, centre);
    const at = near.findIndex(({ row }) => row === centre?.row);
    const events = this.shown(near.slice(Math.max(0, at - OPENING.texts), at + OPENING.texts), "brief");
    return { session: this.entry.session, nodes: outlineOf(branchesOf(near)), events };
  }

  outline(filter: TimelineFilter, knownRevision?: string): TimelineOutline | undefined {
    const session = this.entry.session;
    const revision = JSON.stringify([session, filter, this.context.index.moments.revision(this.entry.row)]);
    if (revision === knownRevision) return undefined;
    const moments = this.context.index.moments.ofSession(this.entry.row);
    const { overview, places } = overviewOf(inTimeOrder(moments), QUESTION_TOOLS);
    const counts = { prompt: 0, edit: 0, error: 0 };
    for (const moment of moments) for (const mark of marksOf(moment)) counts[mark]++;
    const sliceOf = (moment: Moment) => places.get(moment);
    const nodes =
      filter.marks?.length || filter.path !== undefined
        ? this.passing(moments, filter).map((moment) => eventNode(moment, sliceOf))
        : outlineOf(branchesOf(moments), sliceOf);
    return { session, revision, nodes, overview, counts };
  }

  events(eventIds: readonly string[], detail: Detail, findText = ""): ShownEvent[] {
    return this.shown(this.momentsOf(eventIds), detail, findPattern(findText));
  }

  text(eventId: string, part: TextPart): string {
    const [found] = requireMoments(this.context, this.momentsOf([eventId]));
    if (!found) throw new UserError("This event is no longer in its transcript. Open the timeline again.");
    return wholeText(found, part);
  }

  /** Counts in the events as they are shown, so that the page has every match that is counted. */
  find(text: string, filter: TimelineFilter): FoundEvent[] {
    const wanted = findPattern(text);
    const moments = wanted ? this.passing(this.context.index.moments.ofSession(this.entry.row), filter) : [];
    const found: FoundEvent[] = [];
    for (let at = 0; at < moments.length; at += FOUND_AT_ONCE) {
      for (const event of this.shown(moments.slice(at, at + FOUND_AT_ONCE), "full", wanted)) {
        const matches = findableTexts(event).reduce((sum, part) => sum + matchesIn(part, wanted).length, 0);
        if (matches > 0) found.push({ eventId: event.id, matches: Math.min(matches, MOST_MATCHES) });
      }
    }
    return found;
  }

  locate(path: string): { label: string; localPath?: string } {
    const { cwd } = this.entry.session;
    const locate = (recorded: string) => this.context.places.locate(recorded, { cwd, origin: this.entry.origin });
    const located = locate(joinPath(cwd, path));
    if (located.localPath !== undefined || isAbsolutePath(path)) return located;
    // Prose names a file by the end of its path.
    const touched = new Set(this.context.index.accesses.ofSession(this.entry.row).map((access) => access.path));
    const [meant, another] = [...touched].filter((one) =>
      pathKey(one)
        .toLowerCase()
        .endsWith(`/${pathKey(path).toLowerCase()}`),
    );
    return meant !== undefined && another === undefined ? locate(meant) : located;
  }

  private passing(moments: readonly Moment[], { marks = [], path }: TimelineFilter): Moment[] {
    const touching = path === undefined ? undefined : this.context.index.moments.touching(this.entry.row, path);
    const isOfKind = (moment: Moment) => marks.length === 0 || marksOf(moment).some((mark) => marks.includes(mark));
    return inReadingOrder(branchesOf(moments)).filter(
      (moment) => isOfKind(moment) && (touching?.has(moment.row) ?? true),
    );
  }

  private momentsOf(eventIds: readonly string[]): Moment[] {
    return this.context.index.moments.withKeys(this.entry.row, eventIds.map(keyOfEventId));
  }

  private shown(moments: readonly Moment[], detail: Detail, wanted?: RegExp): ShownEvent[] {
    const room = { ...FULL, wanted };
    return requireMoments(this.context, moments).map((event) =>
      shownEvent(event, detail, this.entry.session.cwd, room),
    );
  }
}
