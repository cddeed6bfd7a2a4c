import { findPattern, matchesIn } from "../../model/timeline/find";
import type { Finder } from "./finder";

/** Room that a match is given from the edge of what scrolls, where a row's head may stick. */
const MARGIN = 40;

/** Where a text occurs in an element, also across the spans of highlighted code. */
function rangesIn(element: Element, pattern: RegExp): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  let text = "";
  for (const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT); walker.nextNode();) {
    nodes.push({ node: walker.currentNode, start: text.length });
    text += walker.currentNode.nodeValue ?? "";
  }
  let at = 0;
  function holderOf(character: number) {
    while ((nodes[at + 1]?.start ?? Infinity) <= character) at++;
    return nodes[at] ?? { node: element, start: character };
  }
  return matchesIn(text, pattern).map(([start, end]) => {
    const first = holderOf(start);
    const last = holderOf(end - 1);
    const range = new Range();
    range.setStart(first.node, start - first.start);
    range.setEnd(last.node, end - last.start);
    return range;
  });
}

/** Colours the matches in the rows that are drawn, and gives the current one. */
export function markMatches(list: HTMLElement, { query, current }: Finder): Range | undefined {
  const pattern = findPattern(query);
  const find = (within: Element | null, selector: string) =>
    pattern && within ? [...within.querySelectorAll(selector)].flatMap((element) => rangesIn(element, pattern)) : [];
  CSS.highlights.set("match", new Highlight(...find(list, ".findable, .target, .gist, .problem")));

  const row = current ? list.querySelector(`[data-id="${CSS.escape(current.eventId)}"]`) : null;
  const inRow = find(row, ".findable");
  const match = inRow[current?.index ?? 0] ?? inRow.at(-1);
  const highlight = match ? new Highlight(match) : new Highlight();
  highlight.priority = 1;
  CSS.highlights.set("current-match", highlight);
  return match;
}

/** Scrolls the block that holds it, then the list, where it is out of sight. */
export function scrollToMatch(match: Range, list: HTMLElement): void {
  for (const scroller of [match.startContainer.parentElement?.closest(".block"), list]) {
    if (!scroller) continue;
    const inner = match.getBoundingClientRect();
    const outer = scroller.getBoundingClientRect();
    if (inner.top < outer.top + MARGIN || inner.bottom > outer.bottom - MARGIN) {
      scroller.scrollTop += inner.top - outer.top - outer.height / 3;
    }
  }
}
