import type { OutlineNode } from "../../model/timeline/outline";

export interface Row {
  node: OutlineNode;
  depth: number;
}

/** The nodes that no folded one hides. */
export function rowsOf(nodes: readonly OutlineNode[], open: ReadonlySet<string>, depth = 0, into: Row[] = []): Row[] {
  for (const node of nodes) {
    into.push({ node, depth });
    if (node.children && open.has(node.id)) rowsOf(node.children, open, depth + 1, into);
  }
  return into;
}

/** The nodes from the top down to this one; undefined if it is not there. */
export function pathTo(nodes: readonly OutlineNode[], id: string): OutlineNode[] | undefined {
  for (const node of nodes) {
    const below = node.id === id ? [] : node.children && pathTo(node.children, id);
    if (below) return [node, ...below];
  }
  return undefined;
}

/** A group and a divider are named after an event. */
export const eventIdIn = (nodeId: string): string => nodeId.slice(nodeId.lastIndexOf(":") + 1);

const places = new WeakMap<readonly Row[], Map<string, number>>();

export function indexOf(rows: readonly Row[], id: string | undefined): number | undefined {
  if (!places.has(rows)) places.set(rows, new Map(rows.map(({ node }, index) => [node.id, index])));
  return id === undefined ? undefined : places.get(rows)?.get(id);
}
