import type { BlameRange } from "../../model/blame";
import { type EditStory, excerptOf, type LineInContext } from "../../model/edit-story";
import { isSaid } from "../../model/events";
import { keyOfEventId } from "../../model/indexed";
import { pathKey } from "../../model/paths";
import { clip, present } from "../../model/text";
import type { Context } from "../context";
import { readMoments } from "../read-back";

export type BlamedEdit = Pick<BlameRange, "sessionId" | "eventId" | "recordedPath">;

/** Words from more events ago than this were about something else. */
const REACH = 20;
const LONGEST_WORDS = 2000;

/** Empty if the transcript no longer has the edit. */
export function editStory({ index, origins, catalog }: Context, edit: BlamedEdit, line: LineInContext): EditStory {
  const session = catalog.require(edit.sessionId).row;
  const [moment] = index.moments.withKeys(session, [keyOfEventId(edit.eventId)]);
  if (!moment) return { diff: [], omitted: 0 };
  const spoken = index.moments
    .near(session, REACH, moment)
    .findLast(({ row, kind }) => row < moment.row && (kind === "reply" || isSaid(kind)));
  const events = readMoments({ index, origins }, spoken?.kind === "reply" ? [spoken, moment] : [moment]);
  const [said] = events.flatMap((event) => (event.kind === "reply" ? clip(event.text.trim(), LONGEST_WORDS) : []));
  const touches = events.flatMap((event) => (event.kind === "tool" ? event.files : []));
  const { change } = touches.find((one) => one.change && pathKey(one.path) === pathKey(edit.recordedPath)) ?? {};
  return present<EditStory>({ said, ...(change ? excerptOf(change, line) : { diff: [], omitted: 0 }) });
}
