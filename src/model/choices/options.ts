// The numbered and lettered things in a reply: list items, headings and table rows.

export interface Option {
  /** Its number or capital letter. */
  label: string;
  /** Its first line, without Markdown. */
  title: string;
  /** All that the reply says under it, as written. */
  text: string;
}

/** Options of one style whose labels rise. */
export interface OptionList {
  options: Option[];
  /** The word before each label, in lower case, such as "option" or "issue". */
  noun?: string;
  /** The line above the first option. */
  lead: string;
  /** The prose from its last option to the reply's end, unless another list follows. */
  closing?: string;
  /** It stands inside an option of another list. */
  isNested: boolean;
}

interface Start {
  label: string;
  noun?: string;
  /** A heading's level, then bold lines, then list items and rows by their indent. */
  depth: number;
  isRow?: true;
}

const DEPTH = { bold: 7, item: 8 };
const LONGEST_OPENING = 80;
const LABELLED = /^(?:([a-z]{2,20}) )?(#)?(\d\d?|[a-h])(\)|[.:](?!\S)| [-–—(]|$| )/i;
const HEADING = /^(#{1,6}) /;
const RULE = /^(?:-{3,}|─{3,}|`.{0,12}─{3})/;

export const withoutMarkdown = (line: string): string =>
  line.replace(/^(?:[>*\s-]|#+\s)+|\*\*|`|\]\([^)\s]{0,500}\)/g, (mark) => (mark.startsWith("]") ? "]" : "")).trim();

/** Each line, or "" for one of code. Fences are counted from the end, since the reply's beginning may have been cut. */
export function proseLines(reply: string): string[] {
  const lines = reply.split(/\r?\n/);
  const isFence = (line: string) => /^\s*```[^`]*$/.test(line);
  let isCode = lines.filter(isFence).length % 2 === 1;
  return lines.map((line) => {
    if (isFence(line)) isCode = !isCode;
    return isCode || isFence(line) ? "" : line;
  });
}

function startOf(line: string): Start | undefined {
  const opening = line.slice(0, LONGEST_OPENING);
  const cell = /^\s*\|([^|]*)\|/.exec(opening)?.[1];
  const words = withoutMarkdown(cell ?? opening).replace(/^[^\p{L}\p{N}#]+/u, "");
  const [, noun, hash, label, mark] = LABELLED.exec(words) ?? [];
  if (label === undefined || (mark === " " && !hash)) return undefined;
  const isBare = mark === "" || mark === " (";
  if (isBare && !noun && !hash && cell === undefined) return undefined;
  const named = { label: label.toUpperCase(), noun: noun?.toLowerCase() };
  if (cell !== undefined) return { ...named, depth: DEPTH.item, isRow: true };
  const level = HEADING.exec(line)?.[1]?.length;
  const isItem = /^\s*(?:[-*] |\w\w?[.)] )/.test(opening);
  return { ...named, depth: level ?? (isItem ? DEPTH.item + line.search(/\S/) : DEPTH.bold) };
}

/** Whether a line that begins no option still belongs to the one that is open. */
function continues({ depth, isRow }: Start, line: string, above: string): boolean {
  if (isRow || RULE.test(line)) return false;
  const level = HEADING.exec(line)?.[1]?.length;
  if (level !== undefined) return level > depth;
  if (!/^\S/.test(line) || above.trim() !== "") return true;
  // A paragraph that asks or recommends is about all of them.
  return depth < DEPTH.item && !/\?\W{0,3}$|^\W{0,3}(?:I'd |I |My |Recommend)/.test(line);
}

/** The cells of a row in which each is a thing of its own, as in `| #1 Parse | #4 Print |`. */
function numberedCells(line: string): Option[] {
  const cells = line.trimStart().startsWith("|") ? line.split("|").map(withoutMarkdown).filter(Boolean) : [];
  const options = cells.flatMap((title) => {
    const label = /^#(\d\d?) \p{L}/u.exec(title)?.[1];
    return label === undefined ? [] : { label, title, text: title };
  });
  return options.length === cells.length ? options : [];
}

export function optionLists(reply: string): OptionList[] {
  const written = reply.split(/\r?\n/);
  const prose = proseLines(reply);
  const lists: OptionList[] = [];
  const latest = new Map<string, OptionList>();
  const open: { start: Start; option: Option; from: number }[] = [];
  const cells: Option[] = [];
  let lead = "";
  let last: { list: OptionList; at: number } | undefined;

  function closeUntil(at: number, staysOpen: (start: Start) => boolean) {
    for (let top = open.at(-1); top && !staysOpen(top.start); top = open.at(-1)) {
      top.option.text = written.slice(top.from, at).join("\n").trim();
      open.pop();
    }
  }

  for (const [at, line] of prose.entries()) {
    const ownCells = numberedCells(line);
    for (const cell of ownCells) cells.push(cell);
    const start = ownCells.length > 0 ? undefined : startOf(line);
    closeUntil(at, (outer) =>
      start ? !outer.isRow && outer.depth < start.depth : continues(outer, line, written[at - 1] ?? ""),
    );
    if (start) {
      const { label, noun, depth, isRow } = start;
      const style = JSON.stringify([noun, depth, isRow, /\d/.test(label)]);
      let list = latest.get(style);
      if (!list || rankOf(label) <= rankOf(list.options.at(-1)?.label ?? "")) {
        // A bold line has no clear end, so an unindented list below it may well stand apart.
        const mayStandApart = open.at(-1)?.start.depth === DEPTH.bold && depth === DEPTH.item;
        list = { options: [], noun, lead, isNested: open.length > 0 && !mayStandApart };
        latest.set(style, list);
        lists.push(list);
      }
      const title = withoutMarkdown(isRow ? line.split("|").slice(1, -1).join("·") : line);
      const option = { label, title, text: line };
      list.options.push(option);
      open.push({ start, option, from: at });
      if (open.length === 1) last = { list, at };
    } else if (/\p{L}/u.test(line) && !/^\s*\|/.test(line)) lead = withoutMarkdown(line);
  }
  closeUntil(written.length, () => false);
  if (last) last.list.closing = prose.slice(last.at).join("\n");
  const hasUniqueCells = cells.length > 0 && new Set(cells.map(({ label }) => label)).size === cells.length;
  if (hasUniqueCells) lists.push({ options: cells.sort(byLabel), lead: "", isNested: false });
  return lists;
}

/** A label's place: 1 for "1" and for "A". */
const rankOf = (label: string): number => Number(label) || label.charCodeAt(0) - "A".charCodeAt(0) + 1;
const byLabel = (a: Option, b: Option) => rankOf(a.label) - rankOf(b.label);
