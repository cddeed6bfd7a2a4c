import type { Mark } from "../../model/timeline/outline";
import type { Reading } from "./reading";
import { indexOf } from "./rows";

const STEPS: Record<string, Mark> = { p: "prompt", e: "edit", x: "error" };

/** Acts on a key pressed in the list. False if it is not one of the list's. */
export function pressKey(reading: Reading, { key, shiftKey, target }: KeyboardEvent): boolean {
  const { rows, saved, open } = reading;
  const at = indexOf(rows, saved.selected) ?? indexOf(rows, saved.scroll?.id) ?? 0;
  const row = rows[at];
  if (!row) return false;
  const { id } = row.node;
  const goTo = (index: number) => reading.select(rows[index]?.node.id ?? id);
  const mark = STEPS[key.toLowerCase()];
  // A link or a scrolling block that has the keyboard keeps its own keys.
  const isOnRow = (target as Element).matches(".row, .rows, .toggle");

  if (mark) reading.step(mark, shiftKey ? -1 : 1);
  else if (key === "j" || (key === "ArrowDown" && isOnRow)) goTo(at + 1);
  else if (key === "k" || (key === "ArrowUp" && isOnRow)) goTo(at - 1);
  else if (!isOnRow) return false;
  else if (key === "Home" || key === "End") reading.reveal(rows.at(key === "Home" ? 0 : -1)?.node.id ?? id);
  else if (key === "Enter" || key === " " || key === (open.has(id) ? "ArrowLeft" : "ArrowRight")) reading.toggle(id);
  else if (key === "ArrowLeft") goTo(rows.findLastIndex(({ depth }, i) => i < at && depth < row.depth));
  else return false;
  reading.wantsFocus = true;
  return true;
}
