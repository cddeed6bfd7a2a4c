// At `prompts`, no reply leaves whole: only the passages that `why` would quote, so that it can quote them for a colleague.
import { namedOptions } from "../../model/choices/choices";
import type { StoredChange } from "../../model/indexed";
import { Sections } from "../../model/why/sections";
import type { AccessRow } from "../../store/accesses";
import type { EditReasons } from "../why/edit-reasons";

/** Each section of a long edit has its own explanation. The words that announce the edit come last, as they did. */
export function explanationsOf(reasons: EditReasons, write: AccessRow, change: StoredChange): string[] {
  const added = change.hunks.flatMap(({ lines }) => lines.filter((line) => line.startsWith("+")));
  const lines = added.map((line) => line.slice(1));
  const sections = new Sections(write.path, lines);
  const whole = { start: 1, end: lines.length };
  const focuses = sections.partsOf(whole).map(({ start }) => sections.focusAt(whole, start));
  const quotations = [...focuses, undefined].flatMap(
    (focus) => reasons.of(write, change, focus).explanation?.split("\n") ?? [],
  );
  return [...new Set(quotations.reverse())].reverse();
}

/** Those of a reply's options that the prompt after it points at, as in "do 2 and 3". */
export const optionsMeantBy = (prompt: string, reply: string): string[] =>
  namedOptions(reply, prompt)
    .sort((a, b) => reply.indexOf(a.text) - reply.indexOf(b.text))
    .map(({ text }) => text.trim());
