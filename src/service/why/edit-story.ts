import type { BlameRange } from "../../model/blame";
import { keyOfEventId } from "../../model/indexed";
import { excerptOf, inContext, markedLinesOf } from "../../model/why/excerpt";
import type { EditStory } from "../../model/why/story";
import type { Context } from "../context";
import { EditReasons } from "./edit-reasons";

export type BlamedEdit = Pick<BlameRange, "sessionId" | "eventId" | "recordedPath">;

/** For one of a range's lines, counted from 0. Empty if the session no longer has the edit. */
export function editStory(context: Context, edit: BlamedEdit, lines: string[], at: number): EditStory {
  const { accesses } = context.index;
  const key = keyOfEventId(edit.eventId);
  const row = accesses
    .ofSession(context.catalog.require(edit.sessionId).row)
    .findLast((one) => one.write && one.key === key && one.path === edit.recordedPath);
  const change = row && accesses.changesOf([row]).get(row.id);
  if (!row || !change) return { diff: [], omitted: 0 };
  return {
    ...new EditReasons(context).of(row, change, lines),
    ...excerptOf(markedLinesOf(change), inContext(lines, at)),
  };
}
