// Corrects a file's edits by what git and their checkouts tell: which were abandoned, and when each was made by git's clock.
import { hidesOldText } from "../../blame/blame";
import { NewLines } from "../../blame/clocks";
import { committedLinesIn } from "../../blame/committed";
import { abandonedAmong, type Attempt } from "../../blame/rivals";
import { splitLines } from "../../model/changes";
import { groupBy } from "../../model/collections";
import { pathRestorer } from "../../model/shared-paths";
import { withoutSpace } from "../../model/text";
import type { CommittedLine } from "../../repository/commit-times";
import type { Commit } from "../../repository/line-origins";
import type { Context } from "../context";
import { EditPlaces, TIE } from "./edit-places";
import { leadOfSession } from "./session-clock";
import type { Write } from "./writes";

export interface WrittenVersion {
  file: string;
  text: string;
  /** Oldest first. */
  edits: readonly Write[];
  /** The file as it was last committed. Undefined if git could not tell. */
  committed: readonly CommittedLine[] | undefined;
  /** It is of a commit that is not checked out, so an edit gains nothing by having been made in this checkout. */
  isDetached?: boolean;
  /** Commits that the edits' sessions may have made, beside those of the lines. */
  commits?: readonly Commit[];
}

interface SessionAttempt extends Attempt {
  edits: [Write, ...Write[]];
}

/** Git prints at least this much of an id. */
const SHORTEST_ID = 4;

class Weighing {
  private readonly places: EditPlaces;
  private readonly today: string[];
  /** By a line's text without white space. Undefined for an uncommitted line. */
  private readonly lines: Map<string, { line: CommittedLine | undefined }[]>;
  private readonly attempts: SessionAttempt[];

  constructor(
    private readonly context: Context,
    private readonly version: WrittenVersion,
  ) {
    const { file, text, edits, committed = [] } = version;
    this.places = new EditPlaces(context, file, edits);
    this.today = splitLines(text).map(withoutSpace);
    const matches = committedLinesIn(text, committed);
    const lines = this.today.map((content, at) => ({ content, line: matches[at] }));
    this.lines = groupBy(lines, ({ content }) => content);
    const rewrites = new Set(edits.filter((edit, at) => hidesOldText(edit, edits[at - 1])));
    const placeOf = (edit: Write) => JSON.stringify(this.places.of(edit));
    this.attempts = [...groupBy(edits, (edit) => edit.sessionId + placeOf(edit)).values()].map((own) => ({
      place: placeOf(own[0]),
      edits: own,
      rewrites: own.filter((edit) => rewrites.has(edit)),
      tieTo: (contents) => this.tieOf(own[0], contents),
    }));
  }

  /** By access id. */
  abandoned(): Set<number> {
    return new Set(abandonedAmong(this.attempts, this.today).flatMap(({ edits }) => edits.map(({ row }) => row.id)));
  }

  /** How far each session's clock is ahead of git's, by its id. */
  leads(abandoned: ReadonlySet<number>): Map<string, number> {
    const { edits, committed = [], commits = [] } = this.version;
    const known = new Set([...commits, ...committed.flatMap(({ commit }) => commit ?? [])]);
    const leads = new Map<string, number>();
    if (known.size === 0) return leads;
    const byPrefix = groupBy(known, ({ id }) => id.slice(0, SHORTEST_ID));
    const single = [...this.lines].filter(([content, { length }]) => content !== "" && length === 1);
    const newLines = new NewLines(
      edits.filter(({ row }) => !abandoned.has(row.id)),
      new Map(single.map(([content, [only]]) => [content, only?.line?.time ?? Infinity])),
    );
    for (const [sessionId, own] of groupBy(this.attempts, ({ edits: [first] }) => first.sessionId)) {
      const shownLeads = () => own.flatMap((attempt) => this.leadsShownBy(attempt, newLines));
      leads.set(sessionId, this.leadAtCommitsOf(own, byPrefix) ?? Math.max(0, ...shownLeads()));
    }
    return leads;
  }

  private leadAtCommitsOf(own: [SessionAttempt, ...SessionAttempt[]], byPrefix: ReadonlyMap<string, Commit[]>) {
    const { entry } = own[0].edits[0];
    // Nothing else can date a rewrite, so for one it is worth looking up commits that were rebased or squashed since.
    const hasRewrites = own.some(({ rewrites }) => rewrites.length > 0);
    return leadOfSession(this.context, entry, (id) => {
      const known = byPrefix.get(id.slice(0, SHORTEST_ID))?.find((one) => one.id.startsWith(id));
      return known ?? (hasRewrites ? this.places.reflog?.named(id) : undefined);
    });
  }

  private leadsShownBy({ edits, rewrites, tieTo }: SessionAttempt, newLines: NewLines): number[] {
    return edits.flatMap((edit) => {
      const shown = rewrites.includes(edit) ? undefined : newLines.leadOf(edit, edits);
      // Elsewhere, a session may well repeat what was committed here before.
      return shown && tieTo(shown.contents) > TIE.none ? shown.lead : [];
    });
  }

  private tieOf(write: Write, contents: readonly string[]): number {
    const lines = contents.flatMap((content) => this.lines.get(content) ?? []);
    const commits = new Set(lines.flatMap(({ line }) => line?.commit ?? []));
    const here = !this.version.isDetached && this.places.isHere(write) ? TIE.isHere : TIE.none;
    return [...commits].reduce((best, commit) => Math.max(best, this.places.tieTo(write, commit)), here);
  }
}

/** Gives a write its `time` by git's clock, and tells whether it `isAbandoned`. Its row keeps the recorded time. */
export function correctionFor(context: Context, version: WrittenVersion): (write: Write) => Write {
  if (version.edits.length === 0) return (write) => write;
  const weighing = new Weighing(context, version);
  const abandoned = weighing.abandoned();
  const leads = weighing.leads(abandoned);
  const withPaths = pathRestorer(version.text);
  return (write) => ({
    ...(write.entry.session.sharedLevel ? withPaths(write) : write),
    time: write.time === undefined ? undefined : write.time - (leads.get(write.sessionId) ?? 0),
    isAbandoned: abandoned.has(write.row.id),
  });
}
