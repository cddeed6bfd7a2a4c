// A timeline's shape comes from the index. Text is read back only for the rows that are asked for.
import { UserError } from "../../model/errors";
import { eventIdOf, keyOf, keyOfEventId } from "../../model/indexed";
import { isAbsolutePath, joinPath, pathKey } from "../../model/paths";
import type { TimelineFilter, TimelineOpening, TimelineOutline } from "../../model/timeline/answers";
import { branchesOf, inReadingOrder, inTimeOrder, type Moment } from "../../model/timeline/order";
import { eventNode, marksOf, outlineOf } from "../../model/timeline/outline";
import { overviewOf } from "../../model/timeline/overview";
import {
  type Detail,
  findableText,
  type ShownEvent,
  shownEvent,
  type TextPart,
  wholeText,
} from "../../model/timeline/shown-event";
import type { StoredSession } from "../../store/sessions";
import type { Catalog } from "../catalog";
import type { Engine } from "../engine";
import { readMoments } from "../read-back";

/** Events on each side of the one that a timeline opens at: how many get a row, and how many their text. */
const OPENING = { rows: 100, texts: 25 };
const FOUND_AT_ONCE = 2000;

export class Timeline {
  private readonly entry: StoredSession;

  constructor(
    private readonly engine: Engine,
    private readonly catalog: Catalog,
    id: string,
  ) {
    this.entry = catalog.require(id);
  }

  opening(eventId?: string): TimelineOpening {
    const [centre] = eventId === undefined ? [] : this.momentsOf([eventId]);
    const near = this.engine.index.moments.near(this.entry.row, OPENING.rows, centre);
    const at = near.findIndex(({ row }) => row === centre?.row);
    const events = this.shown(near.slice(Math.max(0, at - OPENING.texts), at + OPENING.texts), "brief");
    return { session: this.catalog.session(this.entry), nodes: outlineOf(branchesOf(near)), events };
  }

  outline(filter: TimelineFilter, knownRevision?: string): TimelineOutline | undefined {
    const session = this.catalog.session(this.entry);
    const revision = JSON.stringify([session, filter, this.engine.index.moments.revision(this.entry.row)]);
    if (revision === knownRevision) return undefined;
    const moments = this.engine.index.moments.ofSession(this.entry.row);
    const { overview, places } = overviewOf(inTimeOrder(moments));
    const counts = { prompt: 0, edit: 0, error: 0 };
    for (const moment of moments) for (const mark of marksOf(moment)) counts[mark]++;
    const sliceOf = (moment: Moment) => places.get(moment);
    const nodes =
      (filter.mark ?? filter.path)
        ? this.passing(moments, filter).map((moment) => eventNode(moment, sliceOf))
        : outlineOf(branchesOf(moments), sliceOf);
    return { session, revision, nodes, overview, counts };
  }

  events(eventIds: readonly string[], detail: Detail): ShownEvent[] {
    return this.shown(this.momentsOf(eventIds), detail);
  }

  text(eventId: string, part: TextPart): string {
    const [found] = readMoments(this.engine.index, this.momentsOf([eventId]));
    if (!found) throw new UserError("This event is no longer in its transcript. Open the timeline again.");
    return wholeText(found, part);
  }

  find(text: string, filter: TimelineFilter): string[] {
    const { index } = this.engine;
    const wanted = text.toLowerCase();
    const moments = wanted ? this.passing(index.moments.ofSession(this.entry.row), filter) : [];
    const found: string[] = [];
    for (let at = 0; at < moments.length; at += FOUND_AT_ONCE) {
      for (const event of readMoments(index, moments.slice(at, at + FOUND_AT_ONCE))) {
        const holdsIt = findableText(event).some((part) => part.toLowerCase().includes(wanted));
        if (holdsIt) found.push(eventIdOf(keyOf(event.id)));
      }
    }
    return found;
  }

  async locate(path: string): Promise<{ label: string; localPath?: string }> {
    const { cwd } = this.entry.session;
    const [located = { label: path }] = await this.engine.places.locate([joinPath(cwd, path)], cwd);
    if (located.localPath !== undefined || isAbsolutePath(path)) return located;
    // Prose names a file by the end of its path.
    const touched = new Set(this.engine.index.accesses.ofSession(this.entry.row).map((access) => access.path));
    const meant = [...touched].filter((one) =>
      pathKey(one)
        .toLowerCase()
        .endsWith(`/${pathKey(path).toLowerCase()}`),
    );
    return meant.length === 1 ? ((await this.engine.places.locate(meant, cwd))[0] ?? located) : located;
  }

  private passing(moments: readonly Moment[], { mark, path }: TimelineFilter): Moment[] {
    const touching = path === undefined ? undefined : this.engine.index.moments.touching(this.entry.row, path);
    return inReadingOrder(branchesOf(moments)).filter(
      (moment) => (!mark || marksOf(moment).includes(mark)) && (touching?.has(moment.row) ?? true),
    );
  }

  private momentsOf(eventIds: readonly string[]): Moment[] {
    return this.engine.index.moments.withKeys(this.entry.row, eventIds.map(keyOfEventId));
  }

  private shown(moments: readonly Moment[], detail: Detail): ShownEvent[] {
    return readMoments(this.engine.index, moments).map((event) => shownEvent(event, detail, this.entry.session.cwd));
  }
}
