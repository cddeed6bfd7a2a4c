const MOST_MATCHES_IN_ROW = 500;

/** Where a text occurs in an element, in any letter case, also across the spans of highlighted code. */
function matchesIn(element: Element, query: string): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  let text = "";
  for (const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT); walker.nextNode();) {
    nodes.push({ node: walker.currentNode, start: text.length });
    text += walker.currentNode.nodeValue ?? "";
  }
  const ranges: Range[] = [];
  let at = 0;
  for (const match of text.matchAll(new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi"))) {
    const range = new Range();
    for (const [side, offset] of [
      ["setStart", match.index],
      ["setEnd", match.index + match[0].length],
    ] as const) {
      while ((nodes[at + 1]?.start ?? Infinity) <= offset - Number(side === "setEnd")) at++;
      const holder = nodes[at];
      if (holder) range[side](holder.node, offset - holder.start);
    }
    if (ranges.push(range) === MOST_MATCHES_IN_ROW) break;
  }
  return ranges;
}

/** Colours the matches in the rows that are drawn, and gives the first in the selected row. */
export function markMatches(list: HTMLElement, query: string): Range | undefined {
  const find = (selector: string) =>
    query ? [...list.querySelectorAll(selector)].flatMap((row) => matchesIn(row, query)) : [];
  const current = find(".row.selected");
  CSS.highlights.set("match", new Highlight(...find(".row:not(.selected)")));
  CSS.highlights.set("current-match", new Highlight(...current));
  return current[0];
}

/** Scrolls the block that holds it, then the list, where it is out of sight. */
export function scrollToMatch(match: Range, list: HTMLElement): void {
  for (const scroller of [match.startContainer.parentElement?.closest(".block"), list]) {
    if (!scroller) continue;
    const inner = match.getBoundingClientRect();
    const outer = scroller.getBoundingClientRect();
    if (inner.top < outer.top || inner.bottom > outer.bottom)
      scroller.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}
