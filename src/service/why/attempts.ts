// Edits of some lines that did not stay: those that the person rejected, and those that were undone.
import { DISTINCTIVE_REMOVAL, distinctivenessOf } from "../../blame/weights";
import { isTreeAction } from "../../model/git-actions";
import { type StoredChange, storedChange } from "../../model/indexed";
import { pathBelow, pathKey } from "../../model/paths";
import { withoutSpace } from "../../model/text";
import { markedLinesOf } from "../../model/why/excerpt";
import type { AccessRow } from "../../store/accesses";
import type { Context } from "../context";
import { readEvents } from "../read-back";
import type { Write } from "../questions/writes";

export interface Attempt {
  row: AccessRow;
  change: StoredChange;
  /** The line by which it concerns the asked ones, without white space. */
  line: string;
}

/** Of the lines with one of these marks, those that no other place in a file is likely to have. */
export function distinctiveLines(change: StoredChange, marks: string): string[] {
  return markedLinesOf(change)
    .flat()
    .filter((line) => marks.includes(line.charAt(0)))
    .map((line) => withoutSpace(line.slice(1)))
    .filter((text) => distinctivenessOf(text) >= DISTINCTIVE_REMOVAL);
}

/** The index keeps no change of a rejected edit, so it is read from the transcript. */
export function rejectedEdits(context: Context, accesses: readonly AccessRow[]): Omit<Attempt, "line">[] {
  const rows = accesses.filter(({ write, outcome }) => write && outcome === "rejected");
  const events = readEvents(
    context,
    rows.map(({ event }) => event),
  );
  return rows.flatMap((row) => {
    const event = events.get(row.event);
    const touches = event?.kind === "tool" ? event.files : [];
    const { change } = touches.find((one) => one.change && pathKey(one.path) === pathKey(row.path)) ?? {};
    return change ? { row, change: storedChange(change) } : [];
  });
}

/** The asked lines and their earlier versions. */
export interface Followed {
  /** Without white space, and none that the file has elsewhere too. */
  texts: ReadonlySet<string>;
  /** Those, and all other lines of the file. */
  everyLine: ReadonlySet<string>;
  /** The edits that wrote them. */
  edits: readonly Write[];
}

/** Those that would have changed one of the lines, or in whose place the session then made an edit that did. */
export function rejectedAttempts(context: Context, accesses: readonly AccessRow[], followed: Followed): Attempt[] {
  return rejectedEdits(context, accesses).flatMap(({ row, change }) => {
    // It was rejected for something else, if the line was then written just as it proposed.
    if (distinctiveLines(change, "+").some((text) => followed.texts.has(text))) return [];
    const later = accesses.slice(accesses.indexOf(row));
    const next = later.find(({ session, write, outcome }) => session === row.session && write && outcome === "ok");
    const instead = followed.edits.find((edit) => edit.row === next);
    const itsPlace = new Set(instead && distinctiveLines(instead, " -"));
    const line =
      distinctiveLines(change, "-").find((text) => followed.texts.has(text)) ??
      distinctiveLines(change, " -").find((text) => itsPlace.has(text));
    return line === undefined ? [] : { row, change, line };
  });
}

/** Of the edits that left no trace in the file, those that replaced or removed one of the lines. */
export function attemptsNotKept(
  context: Context,
  passedOver: readonly Write[],
  { texts, everyLine }: Followed,
): Attempt[] {
  return passedOver.flatMap((edit) => {
    const added = new Set(distinctiveLines(edit, "+"));
    // An edit that adds nothing distinctive may be passed over only because it is too slight to be found.
    if (edit.row.outcome !== "ok" || added.size === 0 || [...added].some((text) => texts.has(text))) return [];
    const removed = distinctiveLines(edit, "-");
    const line = removed.find((text) => texts.has(text));
    if (line === undefined) return [];
    // Otherwise it may have removed a line like this one from code that is gone.
    const isUndone = removed.every((text) => everyLine.has(text)) || undoingCall(context, edit.row) !== undefined;
    return isUndone ? { row: edit.row, change: edit, line } : [];
  });
}

/** The session's first call after this edit that had git throw the file's changes away. */
export function undoingCall({ index }: Context, row: AccessRow): number | undefined {
  const covers = (path: string) => pathBelow(path, row.path) !== undefined;
  const call = index
    .gitCalls(row.session)
    .filter(({ event }) => event > row.event)
    .find(({ actions }) =>
      actions.filter(isTreeAction).some(({ kind, paths }) => kind === "discard" && (paths?.some(covers) ?? true)),
    );
  return call?.event;
}
