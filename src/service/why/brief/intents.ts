// What was asked for that led to the lines that a file has now.
import { type BlameRange, linesIn } from "../../../model/blame";
import { groupBy } from "../../../model/collections";
import { eventIdOf } from "../../../model/indexed";
import type { Foremost, Intent } from "../../../model/why/brief";
import type { EditReason } from "../../../model/why/story";
import { termsOf } from "../../../model/why/topic";
import type { AccessRow } from "../../../store/accesses";
import type { Write } from "../../questions/writes";
import type { EditReasons } from "../edit-reasons";

/** `row` is the edit that wrote most of the lines. */
export type FoundIntent = Omit<Intent, "session" | "eventId"> & { row: AccessRow };

/** Each costs a look into a transcript, and a brief has room for fewer. */
const MOST_TURNS_READ = 10;
/** A long prompt is quoted with another passage for each edit, but always with the same opening. */
const OPENING = 80;

const mostLinesFirst = (groups: Iterable<BlameRange[]>) => [...groups].sort((a, b) => linesIn(b) - linesIn(a));

/** About as much of a quotation as a brief shows. */
const SHOWN = 110;
/** Words that share fewer terms with the lines, such as "fix the review's comments", do not say what those are for. */
const FEWEST_SHARED = 2;

/** There is room for one quotation: the person's that says most about the code, else the agent's if that says more. */
function gistOf({ ask, explanation }: EditReason, code: string): Pick<FoundIntent, "words" | "isAgents"> {
  const terms = termsOf(code);
  const shared = (text = "") => [...termsOf(text.slice(0, SHOWN)).keys()].filter((term) => terms.has(term)).length;
  const closest = (text = "") => text.split("\n").sort((a, b) => shared(b) - shared(a))[0];
  const asked = closest(ask);
  const said = closest(explanation);
  const isAgents = shared(asked) < FEWEST_SHARED && shared(said) >= FEWEST_SHARED;
  return { words: isAgents ? said : asked, isAgents };
}

/** Those with the most lines come first. */
export function intentsOf(
  reasons: EditReasons,
  ranges: readonly BlameRange[],
  edits: readonly Write[],
  lines: readonly string[],
): Foremost<FoundIntent> {
  const byTurn = groupBy(ranges, ({ sessionId, prompt, approves }) => JSON.stringify([sessionId, prompt, approves]));
  const turns = mostLinesFirst(byTurn.values());
  const read = turns.slice(0, MOST_TURNS_READ).flatMap((turn): FoundIntent | [] => {
    const [own = []] = mostLinesFirst(groupBy(turn, ({ eventId }) => eventId).values());
    const main = own.toSorted((a, b) => linesIn([b]) - linesIn([a]))[0];
    const edit = edits.find(
      ({ row, sessionId }) => sessionId === main?.sessionId && eventIdOf(row.key) === main.eventId,
    );
    if (!main || !edit) return [];
    const code = own.flatMap(({ start, end }) => lines.slice(start - 1, end)).join("\n");
    return { row: edit.row, ...gistOf(reasons.of(edit.row, edit), code), lines: linesIn(turn), line: main.start };
  });
  const items = [...groupBy(read, ({ row, words }) => `${row.session} ${words?.slice(0, OPENING)}`).values()]
    .map((same) => ({ ...same[0], lines: same.reduce((sum, { lines }) => sum + lines, 0) }))
    .sort((a, b) => b.lines - a.lines);
  return { items, total: turns.length - (read.length - items.length) };
}
