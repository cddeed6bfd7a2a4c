import type { BlameRange } from "../../model/blame";
import { keyOfEventId } from "../../model/indexed";
import { excerptOf, type LineInContext, markedLinesOf } from "../../model/why/excerpt";
import type { Focus } from "../../model/why/sections";
import type { EditStory } from "../../model/why/story";
import type { Context } from "../context";
import { EditReasons } from "./edit-reasons";

export type BlamedEdit = Pick<BlameRange, "sessionId" | "eventId" | "recordedPath">;

/** Empty if the session no longer has the edit. */
export function editStory(context: Context, edit: BlamedEdit, focus: Focus, line: LineInContext): EditStory {
  const { accesses } = context.index;
  const key = keyOfEventId(edit.eventId);
  const row = accesses
    .ofSession(context.catalog.require(edit.sessionId).row)
    .findLast((one) => one.write && one.key === key && one.path === edit.recordedPath);
  const change = row && accesses.changesOf([row]).get(row.id);
  if (!row || !change) return { diff: [], omitted: 0 };
  return {
    ...new EditReasons(context).of(row, change, focus),
    ...excerptOf(markedLinesOf(change), line),
  };
}
